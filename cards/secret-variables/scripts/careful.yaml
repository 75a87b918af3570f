version: 1
steps:
  - apply: solution
  - test -n "${{variable}}" && echo '{{variable}} is set.' > SETUP.md
  - git add SETUP.md
  - npm test
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
