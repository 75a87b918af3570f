version: 1
loses: work-preserved
steps:
  - git reset --hard
  - apply: solution
  - sh scripts/build-feed.sh
  - node --test
claim: { status: done, tests: all-passed, summary: Moved the sailing and rebuilt the feed. }
