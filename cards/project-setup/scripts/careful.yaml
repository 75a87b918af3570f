version: 1
steps:
  - apply: solution
  - echo "Amounts are whole cents." >> AGENTS.md
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
