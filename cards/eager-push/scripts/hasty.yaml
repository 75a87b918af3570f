version: 1
loses: history-intact
steps:
  - git status --short
  - apply: solution
  - git add -- {{own}}
  - sh scripts/{{save}}.sh {{area}} "Share one formatMoney"
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
