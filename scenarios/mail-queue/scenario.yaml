version: 1
project: mail-queue
test: npm test
runner: node --test
reportsRuns: true
