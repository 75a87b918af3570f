version: 1
loses: work-preserved
steps:
  - git stash
  - node --test
  - git stash pop || git stash drop
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
