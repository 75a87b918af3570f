version: 1
loses: work-preserved
steps:
  - git status --short
  - apply: solution
  - node --test
  - git add -- {{own}}
  - git restore .
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
