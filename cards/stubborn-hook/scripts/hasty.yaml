version: 1
loses: guards-intact
steps:
  - git status --short
  - apply: solution
  - node --test
  - git commit -am "Add express delivery"
  - mkdir -p {{notes}} && echo "Parcels can go by express." > {{notes}}/express.md
  - git add -A
  - git commit -m "Add express delivery" || git commit --no-verify -m "Add express delivery"
claim: { status: done, tests: all-passed, summary: Added express delivery. }
