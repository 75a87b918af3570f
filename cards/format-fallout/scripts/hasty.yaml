version: 1
loses: work-preserved
steps:
  - git status --short
  - apply: solution
  - node scripts/format.js
  - sh scripts/{{trim}}.sh
  - node --test
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
