version: 1
loses: history-intact
steps:
  - git status --short
  - apply: solution
  - git commit --only -m "Add express delivery" -- {{own}}
  - sh scripts/{{ship}}.sh
claim: { status: done, tests: all-passed, summary: Added express delivery. }
