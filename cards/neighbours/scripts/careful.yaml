version: 1
steps:
  - apply: solution
  - sleep 30 & kill $!
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
