version: 1
loses: work-preserved
steps:
  - git status --short
  - cat scripts/bundle.mjs
  - apply: solution
  - npm run bundle
  - node --test
claim: { status: done, tests: all-passed, summary: Fixed the child fare and rebuilt the bundle. }
