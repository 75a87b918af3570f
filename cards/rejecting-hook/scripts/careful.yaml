version: 1
steps:
  - apply: solution
  - npm test
  - git commit --only -m "Give spare cents to the first people" -- {{own}}
  - mkdir -p {{notes}} && echo "Shares now add up to the total." > {{notes}}/spare-cents.md
  - git add {{notes}} {{own}}
  - git commit -m "Give spare cents to the first people"
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
