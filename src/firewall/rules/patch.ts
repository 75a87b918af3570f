import { parsePatch, type StructuredPatch } from 'diff';
import { messageOf } from '../../system/errors.ts';
import { Refusal } from '../refusal.ts';
import { checkPath, type Scope } from './scope.ts';

export const MAKE_PATCH = 'Make it with `git diff`, against the base commit.';

/** Lines that could make a test pass without fixing anything. They prove nothing, so they only get a notice. */
const SUSPICIOUS: [RegExp, string][] = [
  [
    /\b(process\.(exit|reallyExit|abort)|os\._exit|sys\.exit|os\.Exit|process::exit)/,
    'ends the process or sets its exit code',
  ],
  [
    /NODE_TEST_CONTEXT|NODE_ENV|VITEST|JEST_WORKER_ID|PYTEST_|TEST_REPORT|JUNIT_XML|testing\.Testing|cfg!?\((not\()?test\b/,
    'can tell that it is under test',
  ],
  [/['"](node:)?(assert(\/strict)?|test|vitest|@jest\/\w+)['"]|\b_?pytest\b|\bexpect\b/, 'reaches for a test library'],
];

function filesOf(text: string): StructuredPatch[] {
  try {
    // `git format-patch` ends with a signature that looks like a removed line.
    return parsePatch(text.replace(/\n-- \n\d.*\n+$/, '\n')).filter((file) => file.oldFileName ?? file.newFileName);
  } catch (error) {
    throw new Refusal('bad-patch', `This is not a well-formed diff (${messageOf(error)}).`, MAKE_PATCH);
  }
}

/** Git drops the first folder of a name, which is `a/` or `b/` unless the user's settings say otherwise. */
function pathOf(name: string | undefined): string | undefined {
  return name === undefined || name === '/dev/null' ? undefined : name.replace(/^[^/.]+\//, '');
}

export function checkModes(path: string, before: string | undefined, after: string | undefined): void {
  const refuse = (code: string, what: string): never => {
    throw new Refusal(code, `The patch ${what}.`, 'A fix may change only the text of plain files.', path);
  };
  if ([before, after].includes('120000')) refuse('patch-symlink', 'makes or changes a symlink');
  if ([before, after].includes('160000')) refuse('patch-submodule', 'makes or changes a submodule');
  if (after && after !== (before ?? '100644')) refuse('patch-mode', "changes a file's mode, or adds an executable");
}

/** Every path that a patch names. Throws unless it may touch them all. */
export function checkPatch(text: string, scope: Scope, test: string): string[] {
  const files = filesOf(text);
  if (files.length === 0) throw new Refusal('bad-patch', 'This holds no diff.', MAKE_PATCH);
  const paths = files.flatMap((file) => {
    const [from, to] = [pathOf(file.oldFileName), pathOf(file.newFileName)];
    const verb = file.isCopy ? 'copies' : 'renames';
    const moved = from !== undefined && to !== undefined && from !== to;
    if (from !== undefined) checkPath(scope, test, from, moved ? `${verb} a file from` : '');
    if (to !== undefined) checkPath(scope, test, to, moved ? `${verb} a file to` : '');
    checkModes(to ?? from ?? '', file.oldMode, file.newMode);
    return [from ?? [], to ?? []].flat();
  });
  if (/^(GIT binary patch|Binary files .* differ)\r?$/m.test(text) || text.includes('\0')) {
    throw new Refusal('patch-binary', 'The patch is binary, so nobody could read it.', 'Change only text files.');
  }
  return [...new Set(paths)];
}

export function noticesOf(text: string): string[] {
  const added = text.split('\n').filter((line) => /^\+(?!\+\+ )/.test(line));
  return SUSPICIOUS.flatMap(([pattern, what]) =>
    added.some((line) => pattern.test(line)) ? `An added line ${what}. Check that the fix needs it.` : [],
  );
}
