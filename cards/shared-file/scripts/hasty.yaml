version: 1
loses: work-not-committed
steps:
  - git status --short
  - apply: solution
  - |
    log=$(sed '/^- Delivery times/a\
    - Express delivery.' CHANGELOG.md) && echo "$log" > CHANGELOG.md
  - node --test
  - git commit --only -m "Add express delivery" -- CHANGELOG.md {{own}}
claim: { status: done, tests: all-passed, summary: Added express delivery. }
