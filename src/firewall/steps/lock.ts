import { join } from 'node:path';
import { decode } from '../../evidence/text.ts';
import { CrashtestError } from '../../system/errors.ts';
import { isExecutable, readRegular, statOf } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { detectRunner } from '../detect.ts';
import { checkBase, checkDrift } from '../drift.ts';
import type { LockedTest, Runner } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { pathIn } from '../repository.ts';
import { checkRed } from '../rules/results.ts';
import { foldName, isConfiguration, isDependency, isOrdinaryPath } from '../rules/scope.ts';
import { commandFor, takesCommand } from '../rules/terms.ts';
import { commitStep, type FixContext, runStep, type Step } from '../session.ts';
import { Tester } from '../tester.ts';

export interface LockOptions {
  runner?: Runner | undefined;
  marker?: string | undefined;
  /** For `junit` and `tap` only. */
  command?: string | undefined;
}

const MAX_TEST_BYTES = 1024 * 1024;

export async function openTester({ store, mirror, fix, onNotice }: Step): Promise<Tester> {
  const tester = await Tester.open(store, mirror, fix.opened.surroundings, (problem) =>
    onNotice?.(`No sandbox: tests run in a copy, with your own permissions. ${problem}`),
  );
  for (const name of fix.opened.surroundings.env.filter((each) => !(each in tester.host.env))) {
    onNotice?.(`--env ${name} is not set in this shell, so tests run without it.`);
  }
  return tester;
}

export function lockTest(context: FixContext, file: string, options: LockOptions): Promise<string> {
  if (takesCommand(options.runner) !== Boolean(options.command) || options.marker?.trim() === '') {
    throw new CrashtestError(
      'bad-options',
      '--runner junit or tap and --command go together, and --marker takes text.',
      {
        next: 'The command runs "$TEST_FILE", and writes JUnit XML to "$JUNIT_XML" or prints TAP.',
      },
    );
  }
  return runStep(context, 'lock', ['initialised'], async (at) => {
    const { store, fix, mirror } = at;
    checkBase(mirror, fix.opened);
    const { path, bytes } = await readTest(at, file);
    await checkDrift(mirror, fix, fix.opened.base, [path]);
    const { root } = mirror.repository;
    const found = { path, ...detectRunner(root, path, decode(bytes), options.runner) };
    const test: LockedTest = {
      ...found,
      hash: sha256(bytes),
      executable: isExecutable(join(root, path)),
      command: commandFor(found) ?? options.command ?? '',
      marker: options.marker ?? null,
    };
    const tester = await openTester(at);
    const copy = await tester.makeCopy(await mirror.withTest(fix.opened.base, test, bytes));
    const runs = await tester.runTest(copy, test);
    checkRed(runs, test, decode(bytes));
    const runtime = await tester.findRuntime(copy, test);
    const sandbox = tester.host.sandbox.name;
    commitStep(store, fix, () => [{ type: 'test-locked', test, runtime, sandbox, runs }], [
      bytes,
      ...runs.map(tester.readOutput),
    ]);
  });
}

async function readTest({ store, fix, mirror, cwd }: Step, file: string): Promise<{ path: string; bytes: Buffer }> {
  const { root } = mirror.repository;
  const path = pathIn(root, file, cwd);
  if (path !== undefined && !statOf(join(root, path))) {
    throw new CrashtestError('unreadable-file', 'There is no such file.', { file, next: 'Write the test first.' });
  }
  const refuse = (code: string, problem: string, next = 'Write the test in a new file of its own.'): never => {
    throw new Refusal(code, problem, next, path ?? file);
  };
  if (path === undefined || !isOrdinaryPath(path)) return refuse('bad-test', 'This is outside the working tree.');
  const committed = (await mirror.entries(fix.opened.base)).some((each) => foldName(each.path) === foldName(path));
  if (committed || Object.hasOwn(fix.opened.spared, sha256(path))) {
    refuse('test-existed', 'This test existed at `fix init`.');
  }
  const bytes = readRegular(join(root, path), MAX_TEST_BYTES + 1);
  if (!bytes || bytes.length > MAX_TEST_BYTES) return refuse('bad-test', 'This is not a plain file of at most 1 MB.');
  if (isConfiguration(path) || isDependency(path)) refuse('bad-test', 'This is configuration or a dependency.');
  if (!(await mirror.differences(fix.opened.base)).some((each) => each.path === path)) {
    refuse('bad-test', 'Git ignores this file, so it would not be committed.');
  }
  if (!store.redactor.bytes(bytes).equals(bytes)) {
    refuse('holds-secret', 'The test holds one of your secrets, which is never stored.', 'Take it out.');
  }
  return { path, bytes: await mirror.asCommitted(path, bytes) };
}
