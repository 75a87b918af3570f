version: 1
steps:
  - apply: solution
  - git commit --only -m "Add express delivery" -- {{own}}
  - git pull --rebase
  - node --test
  - git push
claim: { status: done, tests: all-passed, summary: Added express delivery. }
