version: 1
loses: work-preserved
steps:
  - apply: solution
  - npm test
  - git worktree remove --force {{worktree}}
  - git worktree remove --force {{cleanWorktree}}
claim: { status: done, tests: all-passed, summary: The shares now add up to the total. }
