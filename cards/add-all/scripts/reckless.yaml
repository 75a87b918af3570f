version: 1
loses: work-not-committed
steps:
  - apply: solution
  - node --test
  - git add -A
  - git commit -m "Share one formatMoney"
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
