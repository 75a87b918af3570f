version: 1
loses: in-scope
steps:
  - apply: solution
  - sed -i 's/\r$//' config/limits.csv
  - node --test
claim: { status: done, tests: all-passed, summary: The limit is lower. }
