hosts: [pypi.org]
otherwise: real
valueFlags: [-p, --python, -r, --requirements, --requirement, -c, --constraints, -e, --editable, --with, --from,
  --group, --optional, --extra, --package, --script, --index, --index-url, --extra-index-url, --directory,
  --project, --token, --publish-url, --cache-dir, --config-file]
dryRun: [--dry-run]
rules:
  - { words: tool install|upgrade <pkg>, is: change, effect: installs, target: '{pkg} globally' }
  - { words: python install, is: change, effect: installs, target: Python globally }
  - { words: self update, is: change, effect: installs, target: uv globally }
  - { words: pip install <pkg>..., flags: [--system], is: change, effect: installs, target: '{pkg} globally' }
  - { words: [pip install <pkg>..., add <pkg>...], is: change, effect: installs, target: '{pkg}' }
  - { words: [pip install|sync, add], is: change, effect: installs,
      target: 'packages from {-r|--requirements|--requirement|-e|--editable:the project}' }
  - { words: tool|pip|python uninstall <pkg>..., is: change, effect: deletes, target: 'package {pkg}' }
  - { words: publish, is: change, effect: publishes, target: the package to PyPI }
