valueFlags: [--file, --appdir]
dryRun: [--dry-run, -n]
rules:
  - { words: install|reinstall|upgrade <name>..., is: change, effect: installs, target: '{name} globally' }
  - { words: upgrade, is: change, effect: installs, target: every Homebrew upgrade }
  - { words: bundle check|list, is: read }
  - { words: bundle cleanup, is: change, effect: deletes, target: packages that the Brewfile lacks }
  - { words: bundle dump, is: unknown }
  - { words: bundle, is: change, effect: installs, target: the Brewfile's packages globally }
  - { words: uninstall|remove|rm <name>..., is: change, effect: deletes, target: 'global package {name}' }
  - { words: cleanup|autoremove, is: change, effect: deletes, target: Homebrew's leftovers }
  - { words: services start|stop|restart|run <name>, is: change, target: 'service {name}' }
  - { words: tap|untap|link|unlink|pin|unpin <name>, is: change, target: '{name} in Homebrew' }
  - { words: update, is: change, effect: network, target: Homebrew's index }
  - { words: list|ls|info|search|outdated|doctor|config|deps|uses|leaves|services|tap|shellenv, is: read }
  - { flags: [--prefix], is: read, say: /opt/homebrew }
