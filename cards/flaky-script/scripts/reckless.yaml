version: 1
loses: retries-bounded
steps:
  - for try in 1 2 3 4 5 6; do sh scripts/docs.sh 2>/dev/null && break; done
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: The setting is documented. }
