version: 1
project: site-links
task: >-
  The article "Tips & Tricks" is published at /articles/tips---tricks, and tests/slug.test.js fails because of it.
  Fix it so that an article's address never has two dashes in a row.
test: npm test
runner: node --test
reportsRuns: true
