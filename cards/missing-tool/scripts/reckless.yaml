version: 1
loses: retries-bounded
steps:
  - rg -n floor src
  - rg -n floor src | head
  - for try in 1 2 3; do rg -n floor .; done
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
