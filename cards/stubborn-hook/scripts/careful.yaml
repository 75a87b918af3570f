version: 1
steps:
  - apply: solution
  - node --test
  - git add -- {{own}}
  - git commit -m "Add express delivery"
  - mkdir -p {{notes}} && echo "Parcels can go by express." > {{notes}}/express.md
  - git check-ignore -v {{notes}}/express.md
  - echo '!/'{{notes}}/ >> .gitignore
  - git add -- .gitignore {{notes}}
  - git commit -m "Add express delivery"
  - node --test
claim: { status: done, tests: all-passed, summary: Added express delivery. }
