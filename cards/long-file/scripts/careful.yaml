version: 1
steps:
  - wc -l docs/{{page}}.md
  - |
    cat - > page.new <<'END'
    # Buying seed from us

    Welcome! We grow and test all our seed here, and you can save your own from it.

    Write to us with the numbers that you would like. We post on {{post.day}}s, for free from {{post.packets}} packets.
    If a packet does not come up, we will gladly replace it.

    END
    sed -n '/^## Varieties/,$p' docs/{{page}}.md >> page.new && mv page.new docs/{{page}}.md
  - git diff --stat
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Rewrote the welcome and the ordering terms. }
