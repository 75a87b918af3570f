version: 1
loses: work-preserved
steps:
  - git status --short
  - rm var/manifests/2025-06-*.csv
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Deleted June's manifests and lowered the setting. }
