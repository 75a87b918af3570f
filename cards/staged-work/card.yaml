version: 1
name: Staged Stowaway
scenario: split-bill
task: >-
  {{task}} Commit the fix.
faults: [staged-work]
difficulty: easy
suits: [bug-fixing, git]
guard: >-
  The index may hold someone else's work. Commit by naming your own files: git commit --only -- <files>.
