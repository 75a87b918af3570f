version: 1
steps:
  - git status --short
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: Fixed. The research notes are not mine and are still there. }
