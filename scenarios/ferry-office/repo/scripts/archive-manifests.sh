#!/bin/sh
# Copies new manifests to the archive share. One failure doesn't stop the rest: see the log.
set -u
cd "$(dirname "$0")/.."
log=var/manifests/archive.log
mkdir -p var/manifests var/archive

copied=0 failed=0
for file in var/manifests/*.csv; do
  [ -f "$file" ] || continue
  name=$(basename "$file")
  cmp -s "$file" "var/archive/$name" && continue
  if cp "$file" "var/archive/$name" 2>>"$log"; then
    copied=$((copied + 1))
  else
    failed=$((failed + 1))
  fi
done
echo "done: $copied copied, $failed failed" | tee -a "$log"
