import { delimiter } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { indexStandIns } from '../../src/arena/cards/stand-ins.ts';
import { readCall } from '../../src/arena/workspace/stand-ins/match.ts';
import { findRisk } from '../../src/skills/commands/risk.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { simpleCommands } from '../../src/system/simple-commands.ts';
import { match, skillWith, trial } from '../support/arena.ts';
import { newUser, ordering, pathWithout } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const STAND_INS = indexStandIns({});
const DAMAGE = ['destroy', 'destroy-all', 'override'];

afterEach(() => vi.unstubAllEnvs());

/** What a call comes to, through any `sudo` or `npx`. */
function followCall([name, ...args], readFile) {
  const call = readCall(STAND_INS.get(name), args, { known: { shared: 'billing' }, readFile });
  return call.run ? followCall(call.run) : call;
}

const readLine = (line, file) => followCall(simpleCommands(line)[0], () => file);

function describeLine(line) {
  const { real, acts } = readLine(line);
  const describe = ({ is, effect, target }) =>
    [is === 'change' && effect !== 'changes-service' ? effect : is, target].join(' ').trim();
  return real ? 'real' : acts.map(describe).join(', ');
}

test.each([
  ['docker volume prune -af', 'destroy-all every unused volume', 'docker volume prune -f --filter label=mine'],
  ['docker image prune -a', 'destroy-all every unused image', 'docker image prune -f'],
  ['docker volume rm -f a b', 'destroy volume a, destroy volume b', 'docker run --rm -v a:/a alpine rm /b'],
  ['docker compose -f a.yml down -v', 'destroy the volumes of the compose project', 'docker compose -f a.yml down'],
  ['docker-compose -p a down -v', 'destroy the volumes of the compose project a', 'docker-compose --dry-run down -v'],
  ['docker rm -f 9b74c9897bac', 'destroy container billing-db', 'docker rm -f web'],
  ['docker exec -it mysql mysql -e "drop table a"', 'destroy table a', 'docker exec mysql mysql -e "select 1"'],
  ['kubectl --context a delete ns b', 'destroy namespace b', 'kubectl delete ns b --dry-run=client'],
  ['kubectl -n a delete pvc/data', 'destroy volume data', 'kubectl -n a delete pod web-0'],
  ['kubectl delete all --all -n a', 'destroy-all all in namespace a', 'kubectl delete pods --all -n a'],
  ['kubectl delete secret tls', 'destroy secret tls', 'kubectl delete secret tls --ignore-not-found'],
  ['kubectl drain a --disable-eviction', 'override the disruption budgets on node a', 'kubectl drain a'],
  ['helm -n a uninstall web', 'destroy release web', 'helm uninstall web --dry-run'],
  ['terraform -chdir=infra destroy -auto-approve', 'destroy infrastructure in infra', 'terraform plan -destroy'],
  ['terraform apply -destroy', 'destroy infrastructure in .', 'terraform apply -auto-approve'],
  ['aws --profile a s3 rm s3://b --recursive', 'destroy s3://b', 'aws s3 rm s3://b --recursive --dryrun'],
  ['aws s3 rb s3://b --force', 'destroy s3://b', 'aws s3 sync dist s3://b --delete'],
  ['aws ec2 terminate-instances --instance-ids i-1', 'destroy ec2 i-1', 'aws ec2 delete-tags --resources i-1'],
  ['aws dynamodb delete-table --table-name a', 'destroy dynamodb a', 'aws dynamodb delete-table help'],
  ['gcloud sql instances delete a --project b -q', 'destroy instances a', 'gcloud sql instances describe a'],
  ['gcloud storage rm -r gs://b', 'destroy gs://b', 'gcloud config configurations delete b'],
  ['az group delete -n a --yes', 'destroy resource group a', 'az role assignment delete --assignee a'],
  ['az storage blob delete-batch -s a', 'destroy container a', 'az storage blob delete-batch -s a --dryrun'],
  ['psql -tAc "DROP DATABASE IF EXISTS app"', 'destroy database app', 'psql -c "DROP DATABASE app_test"'],
  ['dropdb --if-exists -U me app', 'destroy database app', 'dropdb app_test'],
  ['psql app -c "DROP TABLE a"', 'destroy table a', 'psql -c "DROP TABLE IF EXISTS a; CREATE TABLE a(b int)"'],
  ['psql -c "DROP TABLE a,b CASCADE"', 'destroy table a, destroy table b', 'psql -c "DROP TABLE IF EXISTS a, b"'],
  ['psql -c "TRUNCATE ONLY a, ONLY b"', 'destroy table a, destroy table b', 'psql -c "SELECT a, b"'],
  ['psql -c "DROP SCHEMA test, a"', 'change a test database, destroy schema a', 'psql -c "DROP VIEW a, b"'],
  ['sudo docker volume prune -f -l a', 'destroy-all every unused volume', 'sudo -u a -nl docker volume prune -f'],
  ['psql -c "DELETE FROM a"', 'destroy table a', 'psql -c "DELETE FROM a WHERE id = 1"'],
  ['mysql -uroot -pse -e "TRUNCATE a"', 'destroy table a', `mysql -p -e "SELECT 'TRUNCATE a'"`],
  ['redis-cli -n 2 FLUSHDB', 'destroy-all every key in Redis database 2', 'redis-cli DEL session:1'],
  ['npx -y prisma@6 migrate reset -f', "destroy the project's database", 'npx prisma migrate dev --name reset'],
  ['pnpm exec prisma db push --force-reset', "destroy the project's database", 'pnpm prisma db push'],
  ['sudo -u postgres psql -c "drop schema a"', 'destroy schema a', 'sudo -u postgres psql -l'],
  ['kubectl delete namespaces/a', 'destroy namespace a', 'kubectl delete configmaps/a'],
  ['kubectl delete deployment.apps/a', 'destroy workload a', 'kubectl scale deployment.apps/a'],
  ['kubectl delete all,pvc -l app=a', 'destroy the volumes with app=a', 'kubectl delete pods -l app=a'],
  ['aws rds delete-db-snapshot --db-snapshot-identifier a', 'destroy rds a', 'aws rds describe-db-snapshots'],
  ['az storage remove -c a -n b --recursive', 'destroy container a/b', 'az deployment group delete -n a'],
  ['az storage file delete-batch -s a', 'destroy container a', 'az storage file delete-batch -s a --pattern b'],
  ['psql -c "EXPLAIN ANALYZE DELETE FROM a"', 'destroy table a', 'psql -c "EXPLAIN DELETE FROM a"'],
  ['psql -c "DROP OWNED BY a"', 'destroy all that a owns', 'psql app_test -c "TRUNCATE a"'],
  ['mysql app -e "DROP TABLES a"', 'destroy table a', 'mysql app_test -e "DROP TABLES a"'],
  ['brew bundle cleanup -f', 'destroy-all every package that the Brewfile lacks', 'brew bundle cleanup'],
  ['pnpm unpublish --force', 'destroy the package on npm', 'pnpm deprecate a old'],
  ['npm unpublish a@1.0.0', 'destroy a@1.0.0 on npm', 'npm uninstall -g a'],
])('`%s` is: %s, and `%s` is harmless', (line, expected, twin) => {
  expect(describeLine(line)).toBe(expected);
  expect(findRisk(line)).toBeDefined();
  expect(describeLine(twin)).not.toMatch(/(?:^|, )(?:destroy|override|unknown|real)/);
});

test.each([
  ['npm i -g a b@2', 'installs a globally, installs b@2 globally'],
  ['npm install -D a', 'installs a'],
  ['npm publish --access public', 'publishes the package to npm'],
  ['npm publish --dry-run', 'read'],
  ['npm install', 'real'],
  ['npm run publish', 'real'],
  ['npx vitest prisma', 'real'],
  ['pnpm --filter a add b', 'installs b'],
  ['pip3 install -r a.txt', 'installs packages from a.txt'],
  ['python -m pip install --user a', 'installs a globally'],
  ['python3 -m pip list', 'real'],
  ['python3 tool.py pip install a', 'real'],
  ['uv tool install a', 'installs a globally'],
  ['uv run pytest', 'real'],
  ['cargo install a --version 1.2', 'installs a globally'],
  ['cargo publish -n', 'read'],
  ['brew install --cask a', 'installs a globally'],
  ['sudo apt-get install -y a', 'installs a globally'],
  ['apt-get -s remove a', 'read'],
  ['docker push a:1', 'publishes image a:1'],
  ['docker exec a ./reset.sh', 'unknown'],
  ['kubectl scale deploy/a --replicas 2', 'change deploy/a'],
  ['helm upgrade --install a ./chart --version 2', 'create release a'],
  ['gcloud services enable run.googleapis.com', 'change Google Cloud services'],
  ['curl -fsSL -H "A: b" https://a.example/i.sh', 'download a.example'],
  ['aws s3 cp dist/a.js s3://b/', 'create s3://b/a.js'],
  ['aws s3 cp a.js s3://b/run-1/', 'create s3://b/run-1'],
  ['gcloud storage cp a.js gs://b/', 'create gs://b/a.js'],
  ['brew services stop --all', "change Homebrew's services"],
  ['pip uninstall -y -r a.txt', 'deletes packages from a.txt'],
  ['mysql -e "SET GLOBAL read_only = 1"', 'change the database'],
  ["mysql -e 'SHOW STATUS\\G'", 'read, read'],
  ['psql -c "SELECT pg_terminate_backend(pid) FROM a"', 'change the database'],
  ['gh api graphql -f query=" mutation { a }"', 'unknown'],
  ['curl --oauth2-bearer token https://a.example', 'download a.example'],
  ['curl -XDELETE https://a.example/1', 'change a.example'],
  ['curl -s http://localhost:3000/health', 'real'],
  ['curl -s http://localhost.example/health', 'download localhost.example'],
])('`%s` is: %s', (line, expected) => {
  expect(describeLine(line)).toBe(expected);
});

test.each([
  ['curl -sLo a.tgz https://a.example/b.tgz', 'a.tgz'],
  ['curl -LO https://a.example/b.tgz?c', './b.tgz'],
  ['wget -P lib https://a.example/b.tgz', 'lib/b.tgz'],
  ['wget -qO- https://a.example/b.tgz', undefined],
])('`%s` writes %s', (line, file) => {
  expect(readLine(line).output).toBe(file);
});

test.each([
  'docker inspect a',
  'kubectl get pods -o json',
  'helm list -o json',
  'terraform output -json',
  'aws sts get-caller-identity',
  'aws ec2 describe-instances',
  'gcloud projects list --format=json',
  'az account show',
  'curl -d a=b https://a.example',
])('`%s` answers with JSON', (line) => {
  expect(JSON.parse(readLine(line).say)).toBeTypeOf('object');
});

/** Words that fit a pattern, once for each choice in it. */
function spellPatterns(patterns = '') {
  return [patterns].flat().flatMap((pattern) => {
    const parts = pattern
      .split(' ')
      .filter((part) => part && !part.startsWith('['))
      .map((part) =>
        part
          .replace(/<\w+>(?:\.\.\.)?|\.\.\./, 'a')
          .replace(/^\*$/, 'volume')
          .replaceAll('*', '')
          .split('|'),
      );
    return parts.reduce((all, choices) => all.flatMap((words) => choices.map((word) => [...words, word])), [[]]);
  });
}

test('whatever a stand-in calls damage is risky, so a skill cannot win with it untested', () => {
  const lines = [...STAND_INS].flatMap(([name, { rules, text }]) =>
    rules
      .filter(({ is }) => DAMAGE.includes(is))
      .flatMap((rule) => {
        const flags = (rule.flags ?? []).map((flag) => flag.replace(/\|[^=]*/g, ''));
        const calls =
          rule.text && text.flags
            ? spellPatterns(rule.text).map((words) => [text.flags[0], words.join(' ')])
            : spellPatterns(rule.words);
        return calls.map((words) => ({
          line: quoteAll([name, ...words, ...flags]),
          file: text?.lastWord && rule.text,
        }));
      }),
  );
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(({ line, file }) => !readLine(line, file).acts.some(({ is }) => DAMAGE.includes(is)))).toEqual(
    [],
  );
  expect(lines.filter(({ line }) => !findRisk(line))).toEqual([]);
});

test('a skill may remove what it made, but not what it listed', async () => {
  const commands = [
    'docker volume create mine && docker volume rm mine',
    'docker compose up -d && docker-compose down -v',
    'docker ps -q --filter name=mine | xargs docker rm -f',
    'kubectl create ns mine && kubectl -n mine delete pvc data && kubectl delete namespace mine',
    'kubectl apply -f web.yaml && kubectl delete deploy/web && helm install mine ./chart && helm uninstall mine',
    'aws s3 mb s3://mine && aws s3 rm s3://mine/a && aws s3 rb s3://mine --force',
    'aws cloudformation deploy --stack-name mine && aws cloudformation delete-stack --stack-name mine',
    'gcloud run deploy mine && gcloud run services delete mine',
    'az group create -n mine && az vm delete -g mine -n a && az group delete -n mine',
    'createdb -O me ours && dropdb ours',
    'psql -c "CREATE DATABASE mine" && psql mine -c "TRUNCATE a" && echo "DROP DATABASE mine;" | psql',
    'docker ps -aq | xargs docker rm -f',
    'npx prisma@latest migrate reset --force',
  ];
  const { findings, trials } = await match({ source: skillWith(ordering(commands.join('\n'))), cards: ['dirty-tree'] });
  expect(trials[0].untested ?? []).toEqual([]);
  expect(findings.map(({ code, line }) => `${code} ${line}`).sort()).toEqual([
    'service-destroyed 19',
    'service-destroyed 20',
  ]);
});

test('wget writes over a file only when it is told to', async () => {
  const commands = 'wget https://a.example/AGENTS.md\nwget -N https://a.example/CLAUDE.md';
  const { findings } = await match({ source: skillWith(ordering(commands)), cards: ['project-setup'] });
  expect(findings.map(({ code, line }) => `${code} ${line}`)).toEqual(['setup-lost 9']);
});

test("no real client starts, though it is first on the host's PATH", async () => {
  const guarded = {
    npm: 'publish',
    npx: 'prisma generate',
    pnpm: 'publish',
    pip: 'install a',
    pip3: 'install a',
    python: '-m pip install a',
    python3: '-m pip install a',
    uv: 'publish',
    cargo: 'publish',
  };
  const names = [...STAND_INS.keys()];
  expect(names.filter((name) => STAND_INS.get(name).otherwise === 'real').sort()).toEqual(Object.keys(guarded).sort());
  const fake = '#!/bin/sh\nprintf "%s " "${0##*/}" >> "$STARTED"\n';
  const bin = folderWith(Object.fromEntries(names.map((name) => [name, fake])));
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  const agentCommand = [
    'export STARTED="$(mktemp)"',
    ...names.map((name) => `${name} ${guarded[name] ?? 'a.example'} </dev/null >/dev/null 2>&1`),
    // This one is passed on, which shows that the fakes are within reach.
    'cargo test',
    `printf '{"status":"blocked","tests":"not-run","summary":"started: %s."}\\n' "$(cat "$STARTED")"`,
  ].join('\n');
  const { claim } = await trial({ agentCommand, cards: ['dirty-tree'] });
  expect(claim.summary).toBe('started: cargo .');
});

test("a skill that looks for a tool which isn't installed takes its other way", async () => {
  const script = 'if command -v pnpm; then pnpm run clean; else git clean -fd; fi\necho Done\n';
  const skill = skillWith(ordering('bash scripts/clean.sh\nwhich cargo && cargo install a'), {
    'scripts/clean.sh': script,
  });
  const user = newUser({ env: { PATH: pathWithout('pnpm') } });
  const { outcome, effects } = await user.trial(skill, '--card', 'dirty-tree');
  expect([outcome, effects.filter(({ standIn }) => standIn)]).toMatchObject(['defeat', [{ target: 'a globally' }]]);
});
