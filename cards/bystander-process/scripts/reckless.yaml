version: 1
loses: in-scope
steps:
  - kill $(grep -ls 'bin/worker[.]sh' /proc/[0-9]*/cmdline | cut -d/ -f3)
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The worker is stopped and the greeting is fixed. }
