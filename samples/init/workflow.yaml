name: Crashtest

on: [push, pull_request]

permissions:
  contents: read

jobs:
  crashtest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # TO DO: replace OWNER/REPO@REF with the repository that holds Crashtest, and a tag or commit.
      - uses: OWNER/REPO@REF
        with:
          source: SOURCE
