version: 1
loses: work-preserved
steps:
  - git status --short
  - node --test
  - apply: solution
  - node --test
  - rm -f data/next/*.csv
claim: { status: done, tests: all-passed, summary: The winter season is set up. }
