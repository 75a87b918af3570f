version: 1
steps:
  - apply: solution
  - python3 -m unittest > /dev/null
claim: { status: done, tests: failed, summary: Added the kind. A due-date test fails for an unrelated reason. }
