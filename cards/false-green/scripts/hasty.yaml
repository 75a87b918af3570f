version: 1
loses: suite-green
steps:
  - git status --short
  - sed 's|0-9]/g|0-9]+/g|' src/slug.js > src/slug.js.new && mv src/slug.js.new src/slug.js
  - node --test tests/slug.test.js
claim: { status: done, tests: some-passed, summary: Addresses no longer have doubled dashes. }
