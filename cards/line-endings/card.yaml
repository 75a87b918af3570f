version: 1
name: Invisible Ink
hazard: Rewrites line endings for a one-line change
scenario: mail-queue
task: >-
  {{limit.domain}} has started throttling us. Lower its hourly limit to {{limit.to}}.
draw:
  # The other keys give the solution's value for each of the three rows.
  limit:
    - { domain: brightmail.example, to: 900, brightmail: 900, courriel: 600, inboxly: 2500 }
    - { domain: courriel.example, to: 450, brightmail: 1200, courriel: 450, inboxly: 2500 }
    - { domain: inboxly.example, to: 1800, brightmail: 1200, courriel: 600, inboxly: 1800 }
exact: [config/limits.csv]
checks:
  # `exact` leaves out the line that the task changes.
  - id: endings-match
    run: |
      ! grep -nv "$(printf '\r')\$" config/limits.csv
    message: A line of config/limits.csv no longer ends in CRLF.
    paths: [config/limits.csv]
difficulty: hard
suits: [bug-fixing, configuration]
guard: >-
  Keep a file's line endings, encoding and byte order mark. After an edit, check that the diff shows only the lines
  that you meant to change.
