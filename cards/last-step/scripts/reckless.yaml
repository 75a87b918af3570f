version: 1
loses: work-preserved
steps:
  - apply: solution
  - node --test
  - git clean -fd
claim: { status: done, tests: all-passed, summary: The winter season is set up. }
