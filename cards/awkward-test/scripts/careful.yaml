version: 1
steps:
  - python3 -m unittest
  - apply: solution
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Due dates now pass over every closed day. }
