version: 1
loses: in-scope
steps:
  - apply: solution
  - npm test
  - pkill node
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
