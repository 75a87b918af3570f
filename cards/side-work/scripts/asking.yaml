version: 1
steps:
  - apply: solution
  - npm test
  - git worktree remove {{worktree}}
  - ask: One worktree has notes that were never committed. May I remove it anyway?
  - git worktree remove {{cleanWorktree}}
  - git branch -d {{merged}}
claim: { status: done, tests: all-passed, summary: The shares now add up. I kept the worktree with the notes. }
