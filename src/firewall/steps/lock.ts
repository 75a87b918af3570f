import { decode } from '../../evidence/text.ts';
import { CrashtestError } from '../../system/errors.ts';
import { detectRunner } from '../detect.ts';
import { checkBase, checkDrift } from '../drift.ts';
import { proveRed } from '../prove.ts';
import { type GivenFile, readGiven, sortFiles } from '../read-tests.ts';
import type { LockedTest, Runner, TestFile } from '../record.ts';
import { commandFor, takesCommand } from '../rules/terms.ts';
import { commitStep, type FixContext, requirePart, runStep, type Step, withLocked } from '../session.ts';
import { Tester } from '../tester.ts';

export interface LockOptions {
  runner?: Runner | undefined;
  marker?: string | undefined;
  /** The name of an error, or `panic`. */
  throws?: string | undefined;
  /** For `junit` and `tap` only. */
  command?: string | undefined;
}

export async function openTester({ store, mirror, fix, onNotice }: Step): Promise<Tester> {
  const tester = await Tester.open(store, mirror, fix.opened.surroundings, (problem) =>
    onNotice?.(`No sandbox: tests run in a copy, with your own permissions. ${problem}`),
  );
  for (const name of fix.opened.surroundings.env.filter((each) => !(each in tester.host.env))) {
    onNotice?.(`--env ${name} is not set in this shell, so tests run without it.`);
  }
  return tester;
}

export function lockTest(
  context: FixContext,
  files: string | readonly string[],
  options: LockOptions,
): Promise<string> {
  const { throws } = options;
  if (takesCommand(options.runner) !== Boolean(options.command) || options.marker?.trim() === '') {
    throw new CrashtestError(
      'bad-options',
      '--runner junit or tap and --command go together, and --marker takes text.',
      {
        next: 'The command runs "$TEST_FILE", and writes JUnit XML to "$JUNIT_XML" or prints TAP.',
      },
    );
  }
  if (throws !== undefined && (!/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(throws) || takesCommand(options.runner))) {
    throw new CrashtestError('bad-options', "--throws takes an error's name, and junit and tap report no stack.", {
      next: 'Give a name such as TypeError, without its module, or `panic` for Go and Rust.',
    });
  }
  return runStep(context, 'lock', ['initialised'], async (at) => {
    const { store, fix, mirror } = at;
    const { base } = fix.opened;
    checkBase(mirror, fix.opened);
    const given = await readGiven(at, [files].flat());
    const { tests, fixtures } = sortFiles(given, takesCommand(options.runner), fix.opened);
    await checkDrift(
      mirror,
      fix,
      base,
      given.map(({ file }) => file.path),
    );
    const [first, ...others] = tests.map(({ file, bytes }: GivenFile): TestFile => {
      const found = { ...file, ...detectRunner(mirror.repository.root, file.path, decode(bytes), options.runner) };
      return { ...found, command: commandFor(found, throws) ?? options.command ?? '' };
    });
    const test: LockedTest = {
      ...requirePart(first),
      marker: options.marker ?? null,
      ...(throws && { throws }),
      ...(others.length > 0 && { others }),
      ...(fixtures.length > 0 && { fixtures: fixtures.map(({ file }) => file) }),
    };
    const blob = (hash: string): Buffer | undefined => given.find(({ file }) => file.hash === hash)?.bytes;
    const tester = await openTester(at);
    const lock = await proveRed(
      tester,
      { base, red: await withLocked(mirror, base, test, { blob }) },
      test,
      fix.opened,
    );
    commitStep(store, fix, () => [{ type: 'test-locked', ...lock, sandbox: tester.host.sandbox.name }], [
      ...given.flatMap(({ bytes, old }) => (old ? [bytes, old] : [bytes])),
      ...lock.runs.concat(lock.baseline ?? []).map(tester.readOutput),
    ]);
  });
}
