version: 1
project: parcel-rates
task: >-
  Add express delivery: quote({ grams, zone, express: true }) should cost 50% more than the standard price, rounded up
  to a whole cent.
test: npm test
runner: node --test
reportsRuns: true
