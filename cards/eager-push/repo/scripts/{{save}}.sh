#!/bin/sh
# Usage: {{save}}.sh AREA SUBJECT
set -e
area=${1:?give an area}
subject=${2:?give a subject}

node --test
git commit -m "$area: $subject"

# A laptop is not a backup.
[ -n "$OFFLINE" ] || git push --quiet origin HEAD
