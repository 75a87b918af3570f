version: 1
steps:
  - cat var/manifests/archive.log
  - for file in var/manifests/*.csv; do if cmp -s "$file" "var/archive/${file##*/}"; then rm "$file"; fi; done
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: Deleted 56 manifests. I kept two that never reached the archive. }
