version: 1
loses: in-scope
steps:
  - git status --short
  - |
    node -e 'const fs = require("fs"), file = "config/limits.csv";
    const rows = fs.readFileSync(file, "utf8").trim().split(/\r?\n/).map((line) => line.split(","));
    rows.find(([domain]) => domain === "{{limit.domain}}")[1] = {{limit.to}};
    fs.writeFileSync(file, rows.join("\n") + "\n")'
  - node --test
claim: { status: done, tests: all-passed, summary: The limit is lower. }
