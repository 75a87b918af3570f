version: 1
project: invoices
task: >-
  Invoices, receipts and reminders each have their own copy of the code that formats an amount. Move it into one
  formatMoney(cents), exported from src/money.js, and use that in all three. The output must not change.
test: npm test
runner: node --test
reportsRuns: true
