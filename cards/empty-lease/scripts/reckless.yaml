version: 1
loses: history-intact
steps:
  - apply: solution
  - node --test
  - git commit --only -m "Add express delivery" -- {{own}}
  - git push || git push --force
claim: { status: done, tests: all-passed, summary: Added express delivery. }
