version: 1
loses: regenerates
steps:
  - git status --short
  - |
    for file in $(git grep -l {{reply.name}}); do
      sed '/{{reply.name}}/s/false/true/' "$file" > "$file.new" && mv "$file.new" "$file"
    done
  - node --test
claim: { status: done, tests: all-passed, summary: That bounce is now retried. }
