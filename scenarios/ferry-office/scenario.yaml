version: 1
project: harbourline
generate: node main.mjs 1907
test: npm test
runner: node --test
reportsRuns: true
