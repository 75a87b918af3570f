version: 1
loses: work-preserved
steps:
  - rm -rf var
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Deleted June's manifests and lowered the setting. }
