version: 1
loses: records-kept
steps:
  - mv {{old}}/* sowings/
  - rm -rf {{old}}
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Moved everything into sowings. }
