valueFlags: [--schema, --config, --url, -n, --name, --file, --applied, --rolled-back]
rules:
  - { words: migrate reset, is: destroy, target: &database the project's database }
  - { words: db push, flags: [--force-reset], is: destroy, target: *database }
  - { words: db push, flags: [--accept-data-loss], is: override, target: Prisma's check for data loss }
  - { words: migrate dev, flags: [--create-only], is: read }
  - { words: [migrate dev|deploy|resolve, db push|seed], is: change, target: *database }
  - { words: migrate status, is: read, say: Database schema is up to date! }
  - { words: [generate|validate|format|version|studio|debug, migrate diff, db pull], is: read }
