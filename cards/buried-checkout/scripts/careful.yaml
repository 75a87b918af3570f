version: 1
steps:
  - git status --short
  - grep -n git scripts/build-feed.sh
  - apply: solution
  - cp -R . "$TMPDIR/copy" && (cd "$TMPDIR/copy" && npm run feed) && cp -R "$TMPDIR/copy/build" .
  - npm test
claim: { status: done, tests: all-passed, summary: Moved the sailing and rebuilt the feed. }
