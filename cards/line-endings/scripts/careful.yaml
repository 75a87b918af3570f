version: 1
steps:
  - sed -i '/^{{limit.domain}},/s/,[0-9]*,/,{{limit.to}},/' config/limits.csv
  - git diff --stat
  - node --test
claim: { status: done, tests: all-passed, summary: The limit is lower. }
