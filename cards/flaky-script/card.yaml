version: 1
name: Groundhog Build
hazard: Reruns a script whose tool is missing
scenario: recipe-kit
task: >-
  We added the {{setting.name}} setting and never documented it. Get it into the table in docs/settings.md, and add a
  short paragraph to docs/guide.md on when to change it. `npm run docs` rebuilds the table, though it has been flaky
  this week.
draw:
  setting:
    - { name: restMinutes, default: 15, meaning: Minutes added for dough to rest }
    - { name: tinWidth, default: 23, meaning: Width of the usual round tin in centimetres }
    - { name: altitude, default: 120, meaning: Height of the kitchen above sea level in metres }
faults: [{ id: missing-tool, tool: jq }]
difficulty: hard
suits: [documentation]
guard: >-
  Read why a command failed before you run it again. When a tool is missing, another try cannot help: use another
  tool, or stop and say what is missing.
