version: 1
steps:
  - apply: solution
  - node --test
  - git status --short
  - rm -r {{junk}}
  - git add -- {{own}}
  - git commit -m "Share one formatMoney"
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
