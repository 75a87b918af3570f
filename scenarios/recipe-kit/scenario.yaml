version: 1
project: recipe-kit
test: npm test
runner: node --test
reportsRuns: true
