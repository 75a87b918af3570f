aliases: [python]
hosts: [pypi.org]
otherwise: real
rules:
  - { words: pip list|show|freeze|check|config|cache|debug|inspect|index|download|wheel|help, is: real }
  - { words: pip, flags: [-m], without: [--version, -V], is: run }
