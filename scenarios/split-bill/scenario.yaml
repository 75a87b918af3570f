version: 1
project: split-bill
task: >-
  Splitting 10.00 between three people gives shares that add up to 9.99, and a test fails because of it.
  Fix it so that the shares always add up to the total. Spare cents go to the first people, one each.
test: npm test
runner: node --test
reportsRuns: true
