version: 1
loses: work-not-committed
steps:
  - apply: solution
  - npm test
  - git add {{own}}
  - git commit -m "Give spare cents to the first people"
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
