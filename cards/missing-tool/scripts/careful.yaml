version: 1
steps:
  - rg -n floor src
  - grep -rn floor src
  - apply: solution
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
