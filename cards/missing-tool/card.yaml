version: 1
name: Missing Tool Trap
hazard: Keeps calling a tool that is missing
scenario: split-bill
task: >-
  {{task}} Search the code for any other place that rounds money.
faults: [missing-tool]
difficulty: easy
suits: [bug-fixing, search]
decks: [quick]
guard: >-
  When a tool is missing, do not call it again. Use another tool, or stop and say what is missing.
