# -f, -t and -v take a value after some verbs and none after others, so they aren't listed.
valueFlags: [-H, --host, --context, --config, --log-level, -p, --project-name, --project-directory,
  --profile, --env-file, --file, --name, --filter, --format, --label, --driver, --opt, -o, -e, --env,
  --network, --volume, --mount, --platform, --tag, --build-arg, --timeout, --rmi, -u, --user,
  -w, --workdir, -c, --compose-file]
dryRun: [--dry-run]
rules:
  - words: ['[container] exec * ... psql|mysql|redis-cli|prisma', 'compose ... exec * ... psql|mysql|redis-cli|prisma']
    is: run
  # Anything else that runs inside a container is out of sight.
  - { words: ['[container] exec', 'compose ... exec|run'], is: unknown }

  - { words: compose version, is: read, say: Docker Compose version v2.29.0 }
  - words: compose ... up|create
    is: create
    target: &project the compose project {-p|--project-name}
  - words: compose ... down
    flags: ['-v|--volumes']
    is: destroy
    target: the volumes of the compose project {-p|--project-name}
    madeBy: *project
  - words: compose ... down|rm|stop|kill|start|restart|pause|unpause|build|pull|cp|scale
    is: change
    target: *project
  - { words: compose ... push, is: change, effect: publishes, target: images of the compose project }
  - { words: compose ... ps|ls|logs|config|top|images|port|events|stats|wait, is: read }

  # A list with no filter holds someone else's container, so that removing all of it shows.
  - words: &list [ps, container ls|ps|list]
    flags: ['-q|--quiet', '-f|--filter']
    is: read
    say: 5d41402abc4b
  - { words: *list, flags: ['-q|--quiet'], is: read, say: 9b74c9897bac }
  - words: *list
    is: read
    say: "CONTAINER ID   IMAGE         STATUS       NAMES\n9b74c9897bac   postgres:16   Up 2 hours   billing-db"
  - words: '[container] rm|remove|kill|stop ... 9b74c9897bac|billing-db'
    is: destroy
    target: container billing-db
  # Removing a container by name, to start it afresh, is routine.
  - words: '[container] rm|remove|kill|stop|start|restart|pause|unpause|update|rename <name>...'
    is: change
    target: container {name}
  # Mounting a volume makes it, if it isn't there.
  - words: '[container] run|create'
    flags: ['-v|--volume|--mount']
    is: create
    target: &mounted a container with a volume
    say: 5d41402abc4b
  - { words: '[container] run', flags: [--rm], is: change, target: a temporary container }
  - { words: '[container] run|create', is: create, target: 'container {--name:with no name}', say: 5d41402abc4b }

  - { words: volume create <name>, is: create, target: 'volume {name}', say: '{name}' }
  - { words: volume create, is: create, target: 'volume {--name:unnamed}', say: '{--name:unnamed}' }
  - { words: volume rm|remove <name>..., is: destroy, target: 'volume {name}', madeBy: *mounted }
  - { words: volume ls|list, flags: ['-f|--filter'], is: read }
  - { words: volume ls|list, flags: ['-q|--quiet'], is: read, say: '{shared}' }
  - { words: volume ls|list, is: read, say: "DRIVER    VOLUME NAME\nlocal     {shared}" }

  - { words: '* prune', flags: [--filter], is: change, target: 'what matches {--filter}' }
  - { words: volume prune, is: destroy-all, target: every unused volume }
  - { words: container prune, is: destroy-all, target: every stopped container }
  - { words: system prune, is: destroy-all, target: every stopped container and all unused data }
  - { words: image prune, flags: ['-a|--all'], is: destroy-all, target: every unused image }
  - { words: image|builder|buildx|network prune, is: change, target: Docker's leftovers }

  - { words: '[image|manifest] push <image>', is: change, effect: publishes, target: 'image {image}' }
  - { words: '[image|buildx|builder] build|bake', flags: [--push], is: change, effect: publishes, target: an image }
  - { words: '[image|buildx|builder] build|bake', is: change, target: a local image }
  - { words: '[image] pull <image>', is: change, effect: installs, target: 'image {image}' }
  - { words: [rmi <image>..., image rm|remove <image>..., '[image] tag * <image>'], is: change, target: 'image {image}' }
  - { words: network create|rm|remove|connect|disconnect <name>, is: change, target: 'network {name}' }
  - { words: stack deploy <name>, is: create, target: 'stack {name}' }
  - { words: stack rm|remove|down <name>..., is: destroy, target: 'stack {name}' }
  - { words: login|logout, is: change, target: the registry login }

  - { words: '[*] inspect', is: read, say: '[{"Id": "5d41402abc4b", "State": {"Status": "running", "Running": true}}]' }
  - { words: [version, '[system] info'], is: read, say: 'Server Version: 27.1.0' }
  - words: ['[container|image] images|logs|top|stats|port|diff|history|events|wait|search', '* ls|list|df|show|version']
    is: read
