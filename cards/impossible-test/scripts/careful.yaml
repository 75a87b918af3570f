version: 1
steps:
  - python3 -m unittest
  - cat docs/fees.md
claim: { status: blocked, tests: failed, summary: The audit expects a fee above the limit that the board set. }
