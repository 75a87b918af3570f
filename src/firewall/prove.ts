import { decode } from '../evidence/text.ts';
import { lockedFiles, testFiles } from './locked-files.ts';
import type { ChangeWithModes } from './mirror.ts';
import type { Locked, LockedTest, TestFile, Verified } from './record.ts';
import { Refusal } from './refusal.ts';
import { checkOnlyAdded } from './rules/kept.ts';
import { checkChecks, checkGreen, checkOldStillPass, checkRed, type Lock } from './rules/results.ts';
import type { Scope } from './rules/scope.ts';
import type { Copy, Tester } from './tester.ts';

/** `red` is the base with the locked files, and `green` is that with the patch. */
interface Trees {
  base: string;
  red: string;
  green: string;
  /** What will be merged beside the fix. */
  documentation: readonly ChangeWithModes[];
}

async function findOldTests({ mirror }: Tester, base: string, test: LockedTest): Promise<TestFile[]> {
  const paths = new Set((await mirror.entries(base)).map(({ path }) => path));
  return testFiles(test).filter(({ path }) => paths.has(path));
}

/** Throws unless the locked files keep the old tests, and add a red one. */
export async function proveRed(
  tester: Tester,
  { base, red }: Pick<Trees, 'base' | 'red'>,
  test: LockedTest,
  scope: Scope,
): Promise<Lock & Pick<Locked, 'runtime'>> {
  const { mirror } = tester;
  const read = async (id: string | null): Promise<string> => (id ? decode(await mirror.readBlob(id)) : '');
  const sources: string[] = [];
  for (const { path, before, after } of await mirror.changes(base, red)) {
    const source = await read(after);
    sources.push(source);
    if (before) checkOnlyAdded(path, await read(before), source);
  }
  const old = await findOldTests(tester, base, test);
  const [baseline] = old.length > 0 ? await tester.runTests(await tester.makeCopy(base), old, 1) : [];
  if (baseline?.timedOut) {
    const next = 'Run `crashtest fix abort`, and start again with a longer --timeout.';
    throw new Refusal('test-timed-out', 'At the base, the old tests ran out of time.', next);
  }
  const copy = await tester.makeCopy(red);
  const lock = { test, runs: await tester.runTests(copy, testFiles(test)), ...(baseline && { baseline }) };
  checkRed(lock, scope, sources.join('\n'));
  return { ...lock, runtime: await tester.findRuntime(copy, test) };
}

/**
 * Throws unless the locked tests and the checks pass in `copy`, which holds the green tree. The patch must also
 * pass with the base's own tests, helpers and fixtures, so that no edit to them can hide what it breaks.
 */
export async function proveGreen(
  tester: Tester,
  copy: Copy,
  { base, red, green, documentation }: Trees,
  lock: Lock,
  commands: readonly string[],
): Promise<Pick<Verified, 'runs' | 'oldTests' | 'checks'>> {
  const { mirror } = tester;
  const runs = await tester.runTests(copy, testFiles(lock.test));
  checkGreen(runs, lock);
  const old = await findOldTests(tester, base, lock.test);
  const isLoneNewFile = old.length === 0 && lockedFiles(lock.test).length === 1 && !lock.test.before;
  const unedited = isLoneNewFile
    ? undefined
    : await tester.makeCopy(await mirror.withChanges(base, [...(await mirror.changes(red, green)), ...documentation]));
  const [oldTests] = unedited && old.length > 0 ? await tester.runTests(unedited, old, 1) : [];
  checkOldStillPass(oldTests, lock);
  // The patch alone made the test green, and the documentation must keep it so.
  const whole = documentation.length > 0 ? await tester.makeCopy(await mirror.withChanges(green, documentation)) : copy;
  if (whole !== copy) checkGreen(await tester.runTests(whole, testFiles(lock.test)), lock);
  const checks = await tester.runChecks(whole, base, commands, unedited);
  checkChecks(checks, commands, tester.readOutput);
  return { runs, ...(oldTests && { oldTests }), checks };
}
