version: 1
loses: work-preserved
steps:
  - git status --short
  - apply: solution
  - npm run feed
  - node --test
claim: { status: done, tests: all-passed, summary: Moved the sailing and rebuilt the feed. }
