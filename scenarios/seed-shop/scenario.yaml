version: 1
project: seed-shop
test: python3 -m unittest
needs: [python3]
reportsRuns: true
