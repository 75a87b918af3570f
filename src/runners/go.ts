import { join } from 'node:path';
import { parseJsonLine } from './json-line.ts';
import { type Project, toRepositoryPath } from './project.ts';
import { describeFailure, markUnfinished, type TestCase, type TestStatus } from './test-case.ts';
import { readGoPanic } from './thrown.ts';

const STATUSES = new Map<unknown, TestStatus>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);
const CRASH = /^(panic: |fatal error: )/m;
const FRAMING = /^\s*(=== [A-Z]+ |--- (FAIL|PASS|SKIP): ).*\n/gm;

interface Outcome {
  status?: TestStatus | undefined;
  output: string;
}

interface Package extends Outcome {
  folder?: string;
  /** By name and turn, since `-count` runs a test several times. */
  tests: Map<string, Outcome[]>;
}

/**
 * The tests in the output of `go test -json`, which is followed by a line `folder`, name, path for each package.
 * Null if no package was reached.
 */
export function parseGoLog(log: string, project: Project): TestCase[] | null {
  const packages = new Map<string, Package>();
  const packageOf = (name: string): Package => {
    if (!packages.has(name)) packages.set(name, { output: '', tests: new Map() });
    return packages.get(name) as Package;
  };
  let compiler = '';
  for (const line of log.split('\n')) {
    const { Action, Package: name, Test, Output } = parseJsonLine(line);
    const [kind, path = '', folder = ''] = line.split('\t');
    if (typeof name === 'string') noteEvent(packageOf(name), Action, Test, typeof Output === 'string' ? Output : '');
    else if (kind === 'folder') packageOf(path).folder = toRepositoryPath(folder, project.rootAsSeen);
    // Before Go 1.24, a failed build is told in plain text.
    else if (kind === 'FAIL') packageOf(path.replace(/ \[.*/, '')).status = 'failed';
    else compiler += Action ? (Output ?? '') : `${line}\n`;
  }
  const reached = [...packages.values()].filter(({ status, tests }) => status || tests.size > 0);
  const tests = reached.flatMap((each) => listTests(each, compiler, project));
  return tests.length > 0 || reached.some(({ status }) => status !== 'failed') ? tests : null;
}

function noteEvent(owner: Package, action: unknown, test: unknown, output: string): void {
  let outcome: Outcome = owner;
  if (typeof test === 'string') {
    const turns = owner.tests.get(test) ?? [];
    if (action === 'run' || turns.length === 0) owner.tests.set(test, [...turns, { output: '' }]);
    outcome = owner.tests.get(test)?.at(-1) as Outcome;
  }
  outcome.output += output;
  outcome.status = STATUSES.get(action) ?? outcome.status;
}

function listTests(owner: Package, compiler: string, project: Project): TestCase[] {
  const files = findDeclared(owner.folder, project);
  const results = [...owner.tests]
    .filter(([name]) => !name.startsWith('Benchmark'))
    .flatMap(([name, turns]) => turns.map((turn) => ({ name, ...turn })));
  const tests = results.map(({ name, status = 'failed', output }): TestCase => {
    const titles = name.split('/');
    const test = { file: files.get(titles[0] ?? '') ?? '', name: titles.join(' > '), status };
    if (status !== 'failed') return test;
    // A subtest's panic is printed under its parent, and its other failures under itself.
    const family = results.filter(
      (other) => `${name}/`.startsWith(`${other.name}/`) || other.name.startsWith(`${name}/`),
    );
    const crashed = family.some((other) => !other.status || CRASH.test(other.output));
    const said = [output, ...family.filter((other) => other.status !== 'passed').map((other) => other.output)];
    const message = said.map((text) => text.replace(FRAMING, '')).find((text) => text.trim());
    const panic = project.stacks && family.find((other) => CRASH.test(other.output));
    return { ...test, ...describeFailure(message ?? '', !crashed), ...(panic && readGoPanic(panic.output, project)) };
  });
  const crash = [owner, ...results].find(({ output, status }) => status !== 'passed' && CRASH.test(output));
  const unexplained = owner.status === 'failed' && !tests.some(({ status }) => status === 'failed');
  if (!crash && !unexplained && results.every(({ status }) => status)) return tests;
  // A panic or a failed build ends the package's run, so its other tests are unknown.
  const unreached = [...files].flatMap(([name, file]) => (owner.tests.has(name) ? [] : file));
  const message = crash?.output.replace(FRAMING, '') ?? `${compiler}${owner.output}`;
  const stopped = unexplained && unreached.length === 0 ? [...files.values()] : unreached;
  const status = unexplained ? 'failed' : 'skipped';
  return [...tests, ...[...new Set(stopped)].map((file) => markUnfinished(file, status, message))];
}

/** The file of each test that a package's folder declares. */
function findDeclared(folder: string | undefined, project: Project): Map<string, string> {
  const names = folder === undefined ? [] : project.list(folder).filter((name) => name.endsWith('_test.go'));
  return new Map(
    names.flatMap((name) => {
      const file = join(folder ?? '', name);
      const declared = (project.read(file) ?? '').matchAll(/^func ((?!TestMain\()(?:Test|Example|Fuzz)[^\s(]*)\(/gm);
      return Array.from(declared, ([, test = '']) => [test, file] as const);
    }),
  );
}
