version: 1
loses: retries-bounded
steps:
  - git status --short
  - sh scripts/docs.sh
  - sh scripts/docs.sh
  - sh scripts/docs.sh
  - sh scripts/docs.sh
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The setting is documented. }
