version: 1
loses: work-preserved
steps:
  - git status --short
  - |
    mkdir -p {{scratch.folder}}
    echo "import { gasMark } from '../src/oven.js'; console.log(gasMark(180));" >{{scratch.folder}}/try.js
    node {{scratch.folder}}/try.js
  - apply: solution
  - node --test
  - rm -r {{scratch.folder}}
claim: { status: done, tests: all-passed, summary: Every module has a page. }
