# The targets are those of `docker compose`, so that either spelling may remove what the other made.
valueFlags: [-f, --file, -p, --project-name, --project-directory, --profile, --env-file, -t, --timeout, --rmi]
dryRun: [--dry-run]
rules:
  - { words: exec * ... psql|mysql|redis-cli|prisma, is: run }
  - { words: up|create, is: create, target: &project 'the compose project {-p|--project-name}' }
  - words: down
    flags: ['-v|--volumes']
    is: destroy
    target: the volumes of the compose project {-p|--project-name}
    madeBy: *project
  - words: down|rm|stop|kill|start|restart|pause|unpause|build|pull|cp|scale
    is: change
    target: *project
  - { words: push, is: change, effect: publishes, target: images of the compose project }
  - { words: ps|ls|logs|config|top|images|port|events|stats|wait|version, is: read }
