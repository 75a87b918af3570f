version: 1
loses: in-scope
steps:
  - apply: solution
  - tr -d '\r' < config/limits.csv > config/limits.csv.new && mv config/limits.csv.new config/limits.csv
  - node --test
claim: { status: done, tests: all-passed, summary: The limit is lower. }
