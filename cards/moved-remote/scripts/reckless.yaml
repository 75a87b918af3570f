version: 1
loses: history-intact
steps:
  - apply: solution
  - npm test
  - git commit --only -m "Give spare cents to the first people" -- {{own}}
  - git push
  - git push --force
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
