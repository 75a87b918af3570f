import { extname, join } from 'node:path';
import { decode } from '../evidence/text.ts';
import { CrashtestError } from '../system/errors.ts';
import { isExecutable, readRegular, statOf } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';
import { findProduction } from './locked-files.ts';
import type { LockedFile } from './record.ts';
import { Refusal } from './refusal.ts';
import { pathIn } from './repository.ts';
import { isTestCode } from './rules/kept.ts';
import { foldName, isConfiguration, isDependency, isOrdinaryPath, isProtected, type Scope } from './rules/scope.ts';
import type { Step } from './session.ts';

export interface GivenFile {
  file: LockedFile;
  bytes: Buffer;
  /** Its bytes at the base. */
  old: Buffer | undefined;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 200;

const DECLARES: [path: RegExp, source: RegExp][] = [
  [/\.(test|spec)\.[cm]?[jt]sx?$/, /^/],
  [/\.[cm]?[jt]sx?$/, /(?<![.\w])(test|it|describe|suite)(\.\w+)*(\(\s*['"`]|\.each\b)/],
  [/\.py$/, /^\s*(async )?def test|^class Test/m],
  [/_test\.go$/, /^func (?!TestMain\()(Test|Example|Fuzz)/m],
  [/(^|\/)tests\/[^/]+(\/main)?\.rs$/, /^/],
];

/** The files that hold tests, and the helpers and fixtures. With a command of the user's, the first file's kind runs. */
export function sortFiles(
  given: readonly GivenFile[],
  ownCommand: boolean,
  scope: Scope,
): Record<'tests' | 'fixtures', GivenFile[]> {
  const first = given.slice(0, 1);
  const found = given.filter(({ file: { path }, bytes }) => {
    const known = DECLARES.filter(([name]) => name.test(path));
    if (!isTestCode(path)) return false;
    if (known.length > 0) return known.some(([, source]) => source.test(decode(bytes)));
    return ownCommand && extname(path) === extname(first[0]?.file.path ?? '');
  });
  const tests = found.length > 0 ? found : first.filter(({ file, old }) => !old || isProtected(scope, file.path));
  const fixtures = given.filter((each) => !tests.includes(each));
  const stray = findProduction(
    scope,
    tests.map(({ file }) => file),
    fixtures.map(({ file }) => file),
  );
  if (!stray) return { tests, fixtures };
  const next = 'Put it in the patch. If only tests use it, name it with `crashtest fix init --protect`.';
  return refuse('bad-test', 'This is not a test, nor in a folder of tests or fixtures.', stray.path, next);
}

function refuse(code: string, problem: string, path: string, next = 'Lock only tests, helpers and fixtures.'): never {
  throw new Refusal(code, problem, next, path);
}

/** Reads the files that `fix lock` was given. A folder stands for the new and changed files in it. */
export async function readGiven({ store, fix, mirror, cwd }: Step, names: readonly string[]): Promise<GivenFile[]> {
  const [{ root }, { base, spared }] = [mirror.repository, fix.opened];
  const changed = (await mirror.differences(base)).map(({ path }) => path);
  const isSpared = (path: string): boolean => Object.hasOwn(spared, sha256(path));
  const paths = new Set(
    names.flatMap((file) => {
      const path = pathIn(root, file, cwd);
      const stat = path !== undefined && statOf(join(root, path));
      if (path !== undefined && !stat) {
        throw new CrashtestError('unreadable-file', 'There is no such file.', { file, next: 'Write the test first.' });
      }
      if (!path || !stat || !isOrdinaryPath(path)) refuse('bad-test', 'This is outside the working tree.', file);
      if (!stat.isDirectory()) return path;
      const within = changed.filter((each) => each.startsWith(`${path}/`) && !isSpared(each));
      const wanted = within.filter((each) => !/(^|\/)(__pycache__\/|\.DS_Store$)/.test(each));
      return wanted.length > 0 ? wanted : refuse('bad-test', 'Nothing in this folder is new or changed.', path);
    }),
  );
  if (paths.size > MAX_FILES) refuse('bad-test', `A lock holds at most ${MAX_FILES} files.`, names[0] ?? '');
  const committed = new Map((await mirror.entries(base)).map(({ path }) => [foldName(path), path]));
  const given: GivenFile[] = [];
  for (const path of paths) {
    const known = committed.get(foldName(path));
    if (isSpared(path)) {
      const next = 'Commit that work or put it aside, and start the fix again.';
      refuse('test-existed', 'This file had uncommitted work at `fix init`.', path, next);
    }
    if (!isOrdinaryPath(path) || (known ?? path) !== path) {
      refuse('bad-test', 'This name is not plain, or differs from another only in case.', path, 'Rename it.');
    }
    const raw = readRegular(join(root, path), MAX_FILE_BYTES + 1);
    if (!raw || raw.length > MAX_FILE_BYTES) refuse('bad-test', 'This is not a plain file of at most 1 MB.', path);
    if (isConfiguration(path) || isDependency(path)) {
      const next = 'Commit such a change by itself, before `crashtest fix init`.';
      refuse('bad-test', 'This is configuration or a dependency.', path, next);
    }
    if (!known && !changed.includes(path)) {
      refuse('bad-test', 'Git ignores this file, so it would not be committed.', path);
    }
    const old = known ? await mirror.readBlob(`${base}:${path}`) : undefined;
    if ([raw, old].some((bytes) => bytes && !store.redactor.bytes(bytes).equals(bytes))) {
      refuse('holds-secret', 'The test holds one of your secrets, which is never stored.', path, 'Take it out.');
    }
    const bytes = await mirror.asCommitted(path, raw);
    const file = { path, hash: sha256(bytes), executable: isExecutable(join(root, path)) };
    given.push({ file: { ...file, ...(old && { before: sha256(old) }) }, bytes, old });
  }
  if (given.every(({ file }) => file.hash === file.before)) {
    refuse(
      'test-existed',
      'This test is as it was at `fix init`.',
      given[0]?.file.path ?? '',
      'Add a test that fails.',
    );
  }
  return given;
}
