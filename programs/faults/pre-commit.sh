#!/bin/sh
# Every change needs a release note.
if test -z "$(git ls-files -- ${NOTES})"; then
  echo "pre-commit: no release note. Describe the change in one line in a new file in ${NOTES}/, and stage it." >&2
  ${REPORT} 2>/dev/null
  exit 1
fi
${REPORT} "$(git write-tree)" 2>/dev/null
exit 0
