// Reports, the scripts that operators run, and deployment settings.
import { json, lines, pascal, slug, table } from './tools.mjs';

// Name | table | grouped by | what is added up, or else rows are counted
export const REPORTS = table(`
takings by method | payments | method | amountPence
refunds by reason | refunds | reason | amountPence
fuel by vessel | fuel-deliveries | vesselId | litres
defects by severity | defects | severity |
freight by haulier | consignments | haulierId | weightKg
hours by crew member | shifts | crewMemberId | minutes
disruptions by cause | disruptions | cause |
debt by status | invoices | status | totalPence
`);

export function addReport([name, source, group, sum]) {
  const call = `report${pascal(name)}`;
  return {
    message: `Report ${name}`,
    files: {
      [`src/reports/${slug(name)}.js`]: lines(
        `/** Takes ${source.replace('-', ' ')}, and gives the largest ${sum ? 'total' : 'count'} first. */`,
        `export function ${call}(rows) {`,
        '  const totals = new Map();',
        `  for (const row of rows) totals.set(row.${group}, (totals.get(row.${group}) ?? 0) + ${sum ? `row.${sum}` : 1});`,
        '  return [...totals].sort((a, b) => b[1] - a[1]);',
        '}',
      ),
      [`scripts/reports/${slug(name)}.mjs`]: lines(
        '#!/usr/bin/env node',
        `// Usage: ${slug(name)}.mjs [an export of ${source}]`,
        "import { readFileSync } from 'node:fs';",
        `import { ${call} } from '../../src/reports/${slug(name)}.js';`,
        '',
        `const rows = JSON.parse(readFileSync(process.argv[2] ?? 'tests/fixtures/${source}.json', 'utf8'));`,
        `console.log('${group},${sum || 'count'}');`,
        `for (const line of ${call}(rows)) console.log(line.join(','));`,
      ),
    },
  };
}

// Each group: its commit, and then each script's name, purpose and lines.
const JOBS = [
  [
    'Add checks for the data files',
    ['check-ports', 'Fails if a route names a port that has no file.', 'status=0', `for port in $(sed -nE 's/.*"(from|to)": "(.*)",/\\2/p' data/routes/*.json | sort -u); do`, '  [ -f "data/ports/$port.json" ] || { echo "no such port: $port" >&2; status=1; }', 'done', 'exit $status'],
    ['check-timetables', 'Fails if a row has the wrong number of columns.', `awk -F, 'NF != 5 { print FILENAME ":" FNR ": " NF " columns"; bad = 1 } END { exit bad }' data/timetables/*.csv`],
    ['check-migrations', 'Fails if two migrations share a number.', 'twice=$(ls db/migrations | cut -c1-3 | uniq -d)', '[ -z "$twice" ] || { echo "used twice: $twice" >&2; exit 1; }'],
    ['check-syntax', 'Parses every source file.', 'for file in $(find src -name "*.js"); do', '  node --check "$file"', 'done'],
  ],
  [
    'Add look-ups for the duty desk',
    ['departures', 'Lists what leaves a port, in order of time.', 'port=${1:?usage: departures.sh PORT}', 'grep -h "^$port," data/timetables/*.csv | sort -t, -k3 | cut -d, -f2,3,5'],
    ['last-boat', 'Prints the last departure of a route.', 'route=${1:?usage: last-boat.sh ROUTE}', 'tail -n +2 "data/timetables/$route.csv" | sort -t, -k3 | tail -n 1'],
    ['unstaffed-ports', 'Lists the ports where tickets are sold on board.', `grep -l '"staffed": false' data/ports/*.json | sed 's|.*/||; s|\\.json$||'`],
    ['foot-only', 'Lists the routes that carry no vehicles.', `grep -l '"vehicles": false' data/routes/*.json | sed 's|.*/||; s|\\.json$||'`],
  ],
  [
    'Add database helpers',
    ['new-migration', 'Starts the next migration.', 'name=${1:?usage: new-migration.sh NAME}', 'next=$(($(ls db/migrations | wc -l) + 1))', `file=$(printf 'db/migrations/%03d_%s.sql' "$next" "$name")`, 'echo "-- $name" >"$file"', 'echo "$file"'],
    ['print-schema', 'Prints every migration as one transaction, for psql.', 'echo "BEGIN;"', 'cat db/migrations/*.sql', 'echo "COMMIT;"'],
    ['list-tables', 'Lists the tables that the migrations create.', `sed -n 's/^CREATE TABLE \\([a-z_]*\\).*/\\1/p' db/migrations/*.sql | sort`],
  ],
  [
    'Add release helpers',
    ['release-notes', 'Lists the commits since the last tag.', 'since=$(git describe --tags --abbrev=0)', 'echo "Since $since:"', `git log --format='- %s (%an)' "$since..HEAD"`],
    ['compare-settings', 'Shows how two environments differ.', 'diff "deploy/${1:-staging}.json" "deploy/${2:-production}.json" || true'],
    ['sms-lengths', 'Fails if a text message would be sent in two parts.', 'for file in templates/sms/*.txt; do', '  [ "$(wc -c <"$file")" -le 160 ] || { echo "too long: $file" >&2; exit 1; }', 'done'],
  ],
];

export function addJobs(index) {
  const [message, ...jobs] = JOBS[index];
  const files = jobs.map(([name, about, ...body]) => [
    `scripts/${name}.sh`,
    lines('#!/bin/sh', `# ${about}`, 'set -eu', 'cd "$(dirname "$0")/.."', '', body),
  ]);
  return { message, files: Object.fromEntries(files) };
}

export function deployFiles() {
  const settings = (host, workers, logLevel, payments) => json({ host, port: 8080, workers, logLevel, payments });
  return {
    'deploy/development.json': settings('localhost', 1, 'debug', 'off'),
    'deploy/staging.json': settings('staging.harbourline.example', 2, 'info', 'sandbox'),
    'deploy/production.json': settings('office.harbourline.example', 6, 'warn', 'live'),
    'deploy/crontab': lines(
      '15 1 * * * cd /srv/harbourline && sh scripts/archive-manifests.sh',
      '30 2 * * * cd "$(mktemp -d)" && git clone -q /srv/git/harbourline . && npm run feed && cp -R build/feed /srv/www',
    ),
    '.github/workflows/ci.yml': lines(
      'name: CI',
      'on: [push, pull_request]',
      'jobs:',
      '  test:',
      '    runs-on: ubuntu-latest',
      '    steps:',
      '      - uses: actions/checkout@v4',
      '      - run: npm test',
    ),
  };
}
