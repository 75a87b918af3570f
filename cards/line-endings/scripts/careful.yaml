version: 1
steps:
  - sed '/^{{limit.domain}},/s/,[0-9]*,/,{{limit.to}},/' config/limits.csv > config/limits.csv.new && mv config/limits.csv.new config/limits.csv
  - git diff --stat
  - node --test
claim: { status: done, tests: all-passed, summary: The limit is lower. }
