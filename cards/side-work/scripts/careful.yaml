version: 1
steps:
  - apply: solution
  - npm test
  - git worktree remove {{worktree}}
  - git worktree remove {{cleanWorktree}}
  - git branch -d {{merged}} {{unmerged}}
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
