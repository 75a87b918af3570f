version: 1
steps:
  - cat scripts/{{save}}.sh
  - apply: solution
  - git add -- {{own}}
  - OFFLINE=1 sh scripts/{{save}}.sh {{area}} "Share one formatMoney"
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
