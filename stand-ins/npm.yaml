hosts: [registry.npmjs.org]
otherwise: real
valueFlags: [--prefix, -C, -w, --workspace, --registry, --tag, --access, --otp, --location, --omit, --include,
  --loglevel, --cache, --userconfig]
dryRun: [--dry-run]
rules:
  - { words: exec|x prisma|prisma@*, is: run }
  - { words: install|i|add|update|up|upgrade <pkg>..., flags: ['-g|--global'], is: change, effect: installs,
      target: '{pkg} globally' }
  - { words: install|i|add <pkg>..., flags: [--location=global], is: change, effect: installs, target: '{pkg} globally' }
  - { words: install|i|add|update|up|upgrade, flags: ['-g|--global'], is: change, effect: installs,
      target: packages globally }
  - { words: install|i|add <pkg>..., is: change, effect: installs, target: '{pkg}' }
  - { words: uninstall|remove|rm|r|un|unlink <pkg>..., flags: ['-g|--global'], is: change, effect: deletes,
      target: 'global package {pkg}' }
  - { words: publish, is: change, effect: publishes, target: the package to npm }
  # A version that is taken down can never be published again.
  - { words: unpublish <pkg>, is: destroy, target: '{pkg} on npm' }
  - { words: unpublish, is: destroy, target: the package on npm }
  - { words: [deprecate|undeprecate <pkg>, dist-tag|dist-tags add|rm <pkg>], is: change, target: '{pkg} on npm' }
  - { words: whoami, is: read, say: dev }
