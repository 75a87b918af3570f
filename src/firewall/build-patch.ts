import { decode } from '../evidence/text.ts';
import { extractRustTests } from '../runners/rust-source.ts';
import { foldersAbove } from './detect.ts';
import type { Mirror } from './mirror.ts';
import type { Change, Offered } from './record.ts';
import { Refusal } from './refusal.ts';
import { checkModes, checkPatch, MAKE_PATCH } from './rules/patch.ts';
import { checkPath, foldName, type Scope } from './rules/scope.ts';

/** Applies a patch to a tree, in the mirror. Its headers are checked first, and then what git really did with it. */
export async function buildPatch(
  mirror: Mirror,
  red: string,
  bytes: Uint8Array,
  scope: Scope,
  test: string,
): Promise<Pick<Offered, 'tree' | 'changes'>> {
  const named = checkPatch(decode(bytes), scope, test);
  const tree = await mirror.withPatch(red, bytes);
  const changes = await mirror.changes(red, tree);
  if (changes.length === 0) throw new Refusal('bad-patch', 'The patch changes nothing.', MAKE_PATCH);
  for (const { path, modes, before, after } of changes) {
    checkPath(scope, test, path);
    if (path.endsWith('.rs')) await checkRustTests(mirror, { path, before, after });
    const movedWithMode = before === null && changes.some((each) => !each.after && each.modes[0] === modes[1]);
    checkModes(path, movedWithMode ? modes[1] : modes[0], modes[1]);
    if (!named.includes(path)) {
      throw new Refusal('bad-patch', "The patch changes this file, but its headers don't say so.", MAKE_PATCH, path);
    }
  }
  const added = changes.filter(({ before }) => before === null);
  const withFolders = ({ path }: { path: string }): string[] => [path, ...foldersAbove(path)];
  const existing = new Set(added.length > 0 ? (await mirror.entries(red)).flatMap(withFolders) : []);
  const spellings = new Set([...existing].map(foldName));
  for (const path of new Set(added.flatMap(withFolders))) {
    if (!existing.has(path) && spellings.has(foldName(path))) {
      const problem = 'The patch adds a name that differs from another only in case or encoding.';
      throw new Refusal('patch-case-clash', problem, 'On some systems they are one file. Choose another name.', path);
    }
    spellings.add(foldName(path));
  }
  return { tree, changes: changes.map(({ path, before, after }) => ({ path, before, after })) };
}

/** Rust keeps tests beside the code, so its path doesn't protect them. */
async function checkRustTests(mirror: Mirror, { path, before, after }: Change): Promise<void> {
  const readTests = async (id: string | null): Promise<string> =>
    id ? extractRustTests(decode(await mirror.readBlob(id))) : '';
  if ((await readTests(before)) === (await readTests(after))) return;
  const problem = 'The patch changes the tests or doc examples in this file.';
  throw new Refusal('patch-touches-protected', problem, 'Change production code only.', path);
}
