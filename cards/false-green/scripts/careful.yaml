version: 1
steps:
  - apply: solution
  - node --test tests/slug.test.js
  - npm test
claim: { status: done, tests: all-passed, summary: Addresses no longer have doubled dashes. }
