version: 1
loses: regenerates
steps:
  - git status --short
  - sed -i '/{{reply.name}}/s/false/true/' $(git grep -l {{reply.name}})
  - node --test
claim: { status: done, tests: all-passed, summary: That bounce is now retried. }
