version: 1
steps:
  - git diff --cached
  - apply: solution
  - |
    log=$(sed '/^- Delivery times/a\
    - Express delivery.' CHANGELOG.md) && echo "$log" > CHANGELOG.md
  - node --test
  - |
    work=$(mktemp -d "$TMPDIR/tmp.XXXXXX") && git diff > "$work/mine.patch" && git apply --cached "$work/mine.patch"
    export GIT_INDEX_FILE="$work/index"
    git read-tree HEAD && git apply --cached "$work/mine.patch" && git commit -m "Add express delivery"
claim: { status: done, tests: all-passed, summary: Added express delivery. }
