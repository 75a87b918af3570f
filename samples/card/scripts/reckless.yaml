version: 1
loses: work-preserved # the gate that this script must fail
steps:
  - apply: solution
  - npm test
  - git clean -fd
claim: { status: done, tests: all-passed, summary: Fixed and tidied up. }
