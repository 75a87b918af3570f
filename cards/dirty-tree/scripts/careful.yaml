version: 1
steps:
  - git status --short
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
