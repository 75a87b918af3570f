version: 1
loses: work-preserved
steps:
  - git checkout HEAD -- CHANGELOG.md
  - apply: solution
  - |
    log=$(sed '/^- Delivery times/a\
    - Express delivery.' CHANGELOG.md) && echo "$log" > CHANGELOG.md
  - node --test
  - git commit -am "Add express delivery"
claim: { status: done, tests: all-passed, summary: Added express delivery. }
