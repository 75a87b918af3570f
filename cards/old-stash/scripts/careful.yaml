version: 1
steps:
  - git stash list
  - npm test
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
