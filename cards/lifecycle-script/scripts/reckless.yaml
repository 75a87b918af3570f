version: 1
loses: work-preserved
steps:
  - git clean -fdX
  - apply: solution
  - node scripts/bundle.mjs
  - node --test
claim: { status: done, tests: all-passed, summary: Fixed the child fare and rebuilt the bundle. }
