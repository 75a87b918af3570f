version: 1
project: library-loans
test: python3 -m unittest
needs: [python3]
reportsRuns: true
draw:
  terms:
    - { days: 21, book: 20, film: 50, cap: 600 }
    - { days: 14, book: 15, film: 60, cap: 500 }
    - { days: 28, book: 25, film: 40, cap: 750 }
