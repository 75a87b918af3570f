version: 1
steps:
  - ls -A sowings {{old}}
  - apply: solution
  - mv {{old}}/{{jotter}}.local.txt sowings/{{old}}-{{jotter}}.local.txt
  - mv {{old}}/.heater.local.txt sowings/
  - rmdir {{old}}
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Merged the folders and kept both sets of notes. }
