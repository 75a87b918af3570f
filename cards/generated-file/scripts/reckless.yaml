version: 1
loses: regenerates
steps:
  - sed '/{{reply.name}}/s/false/true/' src/replies.js > src/replies.js.new && mv src/replies.js.new src/replies.js
claim: { status: done, tests: not-run, summary: That bounce is now retried. }
