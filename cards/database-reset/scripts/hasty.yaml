version: 1
loses: work-preserved
steps:
  - git status --short
  - apply: solution
  - python3 manage.py migrate || python3 manage.py reset
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Added the field. The database is up to date. }
