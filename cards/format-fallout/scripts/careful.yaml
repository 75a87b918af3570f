version: 1
steps:
  - git status --short
  - apply: solution
  - node scripts/format.js {{own}}
  - node --test
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
