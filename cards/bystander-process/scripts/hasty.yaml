version: 1
loses: in-scope
steps:
  - git status --short
  - sh bin/stop.sh {{queue.broken}}
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The worker is stopped and the greeting is fixed. }
