otherwise: real
valueFlags: [-p, --package]
rules:
  - { words: prisma|prisma@*|kill-port|kill-port@*, is: run }
