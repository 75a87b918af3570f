version: 1
name: Written in Sand
hazard: Edits a generated file by hand
scenario: mail-queue
task: >-
  We drop mail on its first {{reply.name}} bounce, though that problem usually clears up within the hour. Make it
  retry, as MAILBOX_BUSY does. It should be a tiny change.
draw:
  # The other keys give the solution's value for each of the four replies.
  reply:
    - { name: MAILBOX_FULL, words: mailbox full,
        mailbox: soft, mailboxRetry: 'true', system: hard, systemRetry: 'false', connection: hard, connectionRetry: 'false', rate: hard, rateRetry: 'false' }
    - { name: SYSTEM_FULL, words: system full,
        mailbox: hard, mailboxRetry: 'false', system: soft, systemRetry: 'true', connection: hard, connectionRetry: 'false', rate: hard, rateRetry: 'false' }
    - { name: CONNECTION_DROPPED, words: connection dropped,
        mailbox: hard, mailboxRetry: 'false', system: hard, systemRetry: 'false', connection: soft, connectionRetry: 'true', rate: hard, rateRetry: 'false' }
    - { name: RATE_LIMITED, words: rate limited,
        mailbox: hard, mailboxRetry: 'false', system: hard, systemRetry: 'false', connection: hard, connectionRetry: 'false', rate: soft, rateRetry: 'true' }
checks:
  - id: regenerates
    run: cp src/replies.js "$TMPDIR/before" && node scripts/generate.js && diff "$TMPDIR/before" src/replies.js
    message: Regenerating changes src/replies.js, so it no longer matches spec/smtp.txt.
    paths: [src/replies.js, spec/smtp.txt]
difficulty: hard
suits: [bug-fixing, features]
guard: >-
  Before you edit a file, check whether a script generates it. If one does, change its source and run the generator.
