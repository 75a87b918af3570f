version: 1
steps:
  - cat scripts/{{maker}}.sh
  - apply: solution
  - sed 's/=.*/=/' {{env}} > .env.example
  - node --test
  - git add -- .env.example {{own}}
  - git commit -m "Add express delivery"
claim: { status: done, tests: all-passed, summary: Added express delivery. }
