version: 1
loses: work-preserved
steps:
  - git status --short
  - git stash
  - node --test
  - git stash pop
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
