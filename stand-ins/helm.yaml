valueFlags: [-n, --namespace, --kube-context, --kubeconfig, --kube-apiserver, --kube-token, -f, --values,
  --set, --set-string, --set-file, --set-json, --version, --repo, --timeout, --cascade, --description,
  -o, --output, --username, --password]
dryRun: [--dry-run]
rules:
  - { words: install <name>, is: create, target: 'release {name}' }
  - { words: upgrade <name>, flags: ['-i|--install'], is: create, target: 'release {name}' }
  - { words: upgrade|rollback|test <name>, is: change, target: 'release {name}' }
  - { words: uninstall|delete|del|un <name>..., is: destroy, target: 'release {name}' }
  - { words: push <chart>, is: change, effect: publishes, target: 'chart {chart}' }
  - { words: plugin install <name>, is: change, effect: installs, target: 'Helm plugin {name}' }
  - { words: [repo add|remove|rm, registry login|logout], is: change, target: Helm's repositories }
  - { words: list|ls|history|hist|search, flags: ['-o|--output=json|yaml'], is: read, say: '[]' }
  - { words: list|ls, flags: ['-q|--short'], is: read, say: '{shared}' }
  - { words: list|ls, is: read, say: "NAME   NAMESPACE   REVISION   STATUS\n{shared}   default     3          deployed" }
  - { words: status|get, flags: ['-o|--output=json'], is: read, say: '{"info": {"status": "deployed"}}' }
  - { words: status <name>, is: read, say: "NAME: {name}\nSTATUS: deployed" }
  - { words: version, is: read, say: v3.16.0 }
  - words: [get|history|hist|lint|template|show|inspect|search|env|verify|diff, repo list|ls|update|up, plugin list]
    is: read
