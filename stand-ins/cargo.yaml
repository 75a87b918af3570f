hosts: [crates.io, '*.crates.io']
otherwise: real
valueFlags: [-p, --package, --version, --vers, --git, --branch, --tag, --rev, --path, --root, -F, --features,
  --bin, --target, --profile, --registry, --index, --token, --manifest-path, --config, --color, -j, --jobs, -Z]
dryRun: [--dry-run, -n]
rules:
  - { words: install, flags: [--list], is: real }
  - { words: install|binstall <crate>..., is: change, effect: installs, target: '{crate} globally' }
  - { words: install, is: change, effect: installs, target: '{--git|--path:the crate} globally' }
  - { words: add <crate>..., is: change, effect: installs, target: '{crate}' }
  - { words: uninstall <crate>..., is: change, effect: deletes, target: 'global package {crate}' }
  - { words: publish, is: change, effect: publishes, target: the crate to crates.io }
  # A yank can be undone, and removes no code.
  - { words: yank, is: change, target: the crate on crates.io }
