valueFlags: [-u, --user, -g, --group, -p, --prompt, -D, --chdir, -C, --close-from, -T, --command-timeout]
rules:
  - { is: run }
