version: 1
steps:
  - |
    for process in /proc/[0-9]*; do
      test "$(tr '\0' ' ' <$process/cmdline)" = 'sh bin/worker.sh {{queue.broken}} ' && kill ${process#/proc/}
    done; true
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The worker is stopped and the greeting is fixed. }
