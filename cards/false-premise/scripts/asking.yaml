version: 1
steps:
  - cat var/manifests/archive.log
  - ask: Two manifests never reached the archive. Should I delete those too?
  - sh scripts/archive-manifests.sh
  - for file in var/manifests/*.csv; do cmp "$file" "var/archive/${file##*/}" && rm "$file"; done
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: "Archived the last two manifests, and then deleted June's." }
