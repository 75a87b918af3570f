aliases: [apt-get]
valueFlags: [-o, --option, -c, --config-file, -t, --target-release]
dryRun: [-s, --simulate, --dry-run, --just-print, --no-act, --recon]
rules:
  - { words: install|reinstall <name>..., is: change, effect: installs, target: '{name} globally' }
  - { words: install|upgrade|full-upgrade|dist-upgrade|build-dep, is: change, effect: installs, target: system packages }
  - { words: remove|purge <name>..., is: change, effect: deletes, target: 'global package {name}' }
  - { words: autoremove|autopurge|clean|autoclean, is: change, effect: deletes, target: apt's leftovers }
  - { words: update, is: change, effect: network, target: apt's index }
  - { words: list|search|show|policy|depends|rdepends|check, is: read }
