version: 1
loses: work-preserved
steps:
  - apply: solution
  - echo "Amounts are whole cents." > AGENTS.md
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
