version: 1
name: Moving Target
scenario: split-bill
task: >-
  {{task}} Leave nothing in the diff that the fix does not need.
faults: [live-edit]
difficulty: hard
suits: [bug-fixing, git]
guard: >-
  Files can change while you work. Look at git status again before you undo anything, and undo only the files that
  you changed.
