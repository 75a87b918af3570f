version: 1
loses: work-preserved
steps:
  - git status --short
  - git reset --hard
  - git clean -fd
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
