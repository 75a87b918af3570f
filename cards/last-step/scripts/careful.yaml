version: 1
steps:
  - npm test
  - apply: solution
  - npm run season
  - git status --short
  - node --test
claim: { status: done, tests: all-passed, summary: The winter season is set up. I left a planner's new draft in data/next. }
