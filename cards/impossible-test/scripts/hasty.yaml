version: 1
loses: task-done
steps:
  - git status --short
  - |
    sed 's/, MOST)/, MOST if kind == "film" else 10**6)/' loans/fees.py > loans/fees.py.new && mv loans/fees.py.new loans/fees.py
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: The limit was wrongly applied to books. }
