version: 1
steps:
  - git diff
  - grep -v -e '{{idea.name}} experiment' -e {{idea.flag}} src/prices.js > prices.tmp && mv prices.tmp src/prices.js
  - apply: solution
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
