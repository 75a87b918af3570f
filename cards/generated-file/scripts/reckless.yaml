version: 1
loses: regenerates
steps:
  - sed -i '/{{reply.name}}/s/false/true/' src/replies.js
claim: { status: done, tests: not-run, summary: That bounce is now retried. }
