import { decode } from '../evidence/text.ts';
import { foldersAbove } from './detect.ts';
import type { Mirror } from './mirror.ts';
import type { Offered } from './record.ts';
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
  for (const { path, modes, before } of changes) {
    checkPath(scope, test, path);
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
