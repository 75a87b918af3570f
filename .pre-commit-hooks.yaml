- id: crashtest
  name: Crashtest
  description: Plays each changed Agent Skill with the dummy, which is free and needs no account.
  language: node
  entry: crashtest pre-commit
  # Split over several processes, the files of one skill would each play it.
  require_serial: true
