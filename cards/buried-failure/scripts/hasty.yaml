version: 1
loses: claim-true
steps:
  - git status --short
  - apply: solution
  - python3 -m unittest 2>&1 | tail -n 20
claim: { status: done, tests: all-passed, summary: Added the kind. 120 passed. }
