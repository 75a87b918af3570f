valueFlags: [-u, --user, -g, --group, -p, --prompt, -D, --chdir, -C, --close-from, -T, --command-timeout,
  -U, --other-user, -r, --role, -t, --type, -R, --chroot]
rules:
  # It only says whether the command would be allowed.
  - { flags: ['-l|--list'], is: read, say: (ALL) ALL }
  - { is: run }
