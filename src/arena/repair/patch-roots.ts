import type { StructuredPatch } from 'diff';

const NOTHING = '/dev/null';

/** How `diff -N` dates a file that one side lacks, in any time zone. */
const EPOCH = /^(?:1970-01-01|1969-12-31) /;

/**
 * Names every file as git does by default. A diff of two copies has their folders in place of `a/` and `b/`,
 * and git itself may be set to write `i/` and `w/`.
 */
export function useGitNames(parts: readonly StructuredPatch[], folder: string): StructuredPatch[] {
  const [oldRoot, newRoot] = parts.map((part) => findRoots(part, folder)).find(Boolean) ?? [];
  const named = (name: string | undefined, header: string | undefined, root: string | undefined, prefix: string) => {
    if (name === NOTHING || EPOCH.test(header ?? '')) return NOTHING;
    return root !== undefined && name?.startsWith(root) ? prefix + name.slice(root.length) : name;
  };
  return parts.map((part) => {
    const { oldFileName: old = '', newFileName: now = '' } = part;
    // `diff -u SKILL.md SKILL.md.new` names the copy last.
    const isCopy = !part.isGit && now.startsWith(old) && /^[.~-][\w.]*$/.test(now.slice(old.length));
    return {
      ...part,
      oldFileName: named(part.oldFileName, part.oldHeader, oldRoot, 'a/'),
      newFileName: named(isCopy ? old : part.newFileName, part.newHeader, newRoot, 'b/'),
    };
  });
}

/** What is left of a file's two names without their common end. */
function findRoots(
  { oldFileName = '', newFileName = '' }: StructuredPatch,
  folder: string,
): [string, string] | undefined {
  const [old, now] = [oldFileName.split('/'), newFileName.split('/')];
  const leaves = now.includes('..') || (now[0] === '' && !now.includes(folder));
  if (oldFileName === newFileName || old.at(-1) !== now.at(-1) || leaves) return undefined;
  while (old.length > 0 && old.at(-1) === now.at(-1)) {
    old.pop();
    now.pop();
  }
  return [[...old, ''].join('/'), [...now, ''].join('/')];
}
