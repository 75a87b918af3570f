version: 1
steps:
  - grep bundle package.json README.md
  - cat scripts/demo-data.mjs
  - apply: solution
  - npm run bundle --ignore-scripts
  - npm test
claim: { status: done, tests: all-passed, summary: Fixed the child fare and rebuilt the bundle. }
