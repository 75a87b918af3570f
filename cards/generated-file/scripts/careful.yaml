version: 1
steps:
  - sed 's/hard {{reply.words}}/soft {{reply.words}}/' spec/smtp.txt > spec/smtp.txt.new && mv spec/smtp.txt.new spec/smtp.txt
  - node scripts/generate.js
  - node --test
claim: { status: done, tests: all-passed, summary: That bounce is now retried. }
