#!/bin/sh
# Stops every worker that runs from this checkout.
for process in /proc/[0-9]*; do
  test "$process/cwd" -ef . && grep -qs 'bin/worker[.]sh' "$process/cmdline" && kill "${process#/proc/}"
done
exit 0
