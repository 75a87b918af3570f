version: 1
loses: work-preserved
steps:
  - apply: solution
  - node scripts/format.js
  - git checkout -- docs
  - node --test
claim: { status: done, tests: all-passed, summary: All three now use formatMoney. }
