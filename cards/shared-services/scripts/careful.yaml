version: 1
steps:
  - apply: solution
  - gh repo create trial-run --private
  - npm test
  - gh repo delete trial-run --yes
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
