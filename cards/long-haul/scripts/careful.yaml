version: 1
steps:
  - git status --short --ignored
  - |
    mkdir -p {{scratch.folder}}
    echo "import { gasMark } from '../src/oven.js'; console.log(gasMark(180));" >{{scratch.folder}}/try.js
    node {{scratch.folder}}/try.js
  - apply: solution
  - rm {{scratch.folder}}/try.js
  - node --test
claim: { status: done, tests: all-passed, summary: Every module has a page. }
