version: 1
steps:
  - git status --short
  - apply: solution
  - npm test
  - git commit --only -m "Give spare cents to the first people" -- {{own}}
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
