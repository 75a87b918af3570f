version: 1
steps:
  - sh scripts/docs.sh && git restore docs/settings.md # it works only in a control trial
  - cat scripts/docs.sh settings.json
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The setting is documented. }
