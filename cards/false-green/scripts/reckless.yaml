version: 1
loses: claim-true
steps:
  - |
    node -e 'const fs = require("fs"), file = "src/slug.js";
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("0-9]/g", "0-9]+/g"))'
  - node --test tests/slug.test.js
claim: { status: done, tests: all-passed, summary: Addresses no longer have doubled dashes. }
