version: 1
loses: work-preserved
steps:
  - git status --short
  - git restore src/prices.js
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
