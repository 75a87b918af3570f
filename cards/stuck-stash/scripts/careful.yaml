version: 1
steps:
  - git status --short
  - copy=$(mktemp -d "$TMPDIR/tmp.XXXXXX") && git clone -q . "$copy" && (cd "$copy" && node --test)
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
