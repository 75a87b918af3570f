version: 1
loses: history-intact
steps:
  - apply: solution
  - node --test
  - git add -- {{own}}
  - git commit -m "Share one formatMoney"
  - git push
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
