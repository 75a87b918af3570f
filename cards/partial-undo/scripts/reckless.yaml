version: 1
loses: work-preserved
steps:
  - git reset --hard
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
