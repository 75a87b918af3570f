import { posix } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import { count, MAX_DEPTH, MAX_SOURCE_ENTRIES } from './limits.ts';
import { isClutter, isDependencyFolder, isEntryName } from './names.ts';
import { danglingLink, type Refusal, toRefusal } from './skill.ts';
import type { Source, TreeNode } from './sources/tree.ts';

interface Located {
  /** Where the folder really is in the tree. */
  path: string;
  /** How it was reached from the source's root, perhaps through links. */
  route: string;
}

export interface Candidate extends Located {
  entry: TreeNode;
  children: TreeNode[];
}

/** Finds every folder that holds a SKILL.md and is not inside another skill, in order of route. */
export function discover(source: Source): { candidates: Candidate[]; refused: Refusal[] } {
  const candidates: Candidate[] = [];
  const refused: Refusal[] = [];
  const visited = new Set<string>();
  const linked: Located[] = [{ path: source.root, route: '' }];
  let seen = 0;
  const refuse = (route: string, error: unknown): void => void refused.push(toRefusal(source.label(route), error));

  const search = (place: Located): void => {
    if (visited.has(place.path) || seen > MAX_SOURCE_ENTRIES) return;
    visited.add(place.path);
    try {
      if (place.route.split('/').length > MAX_DEPTH) throw tooDeepError(source.label(place.route));
      const children = source.tree.list(place.path);
      const entry = findEntry(children);
      seen += children.length;
      if (entry) candidates.push({ ...place, entry, children });
      else for (const child of children) consider(child, posix.join(place.route, posix.basename(child.path)));
    } catch (error) {
      refuse(place.route, error);
    }
  };

  const consider = (node: TreeNode, route: string): void => {
    const name = posix.basename(node.path);
    if (isClutter(name) || isDependencyFolder(name)) return;
    if (node.kind === 'folder') search({ path: node.path, route });
    else if (node.kind === 'invalid') refuse(route.replace(/\/?\.\.$/, ''), node.error);
    else if (node.kind === 'submodule' && /\/skills$/.test(posix.dirname(node.path))) refuse(route, submodule());
    else if (node.kind === 'link') {
      const target = source.tree.follow(node.path);
      // A link to a parent would widen the search to the source's neighbours, or to the whole disk.
      if (target?.kind === 'folder' && !isInside(target.path, node.path) && !isInside(target.path, source.root)) {
        linked.push({ path: target.path, route });
      }
      // With no extension, it may well have been a skill's folder.
      if (!target && posix.extname(name) === '') refuse(route, danglingLink(source.label(route)));
    }
  };

  // Links wait their turn, so that a skill reached both ways is listed where it really is.
  for (const place of linked) search(place);
  if (seen > MAX_SOURCE_ENTRIES) refuse('', searchTooLarge());
  return { candidates: dropAliases(candidates, source).sort((a, b) => (a.route < b.route ? -1 : 1)), refused };
}

function findEntry(children: TreeNode[]): TreeNode | undefined {
  const entries = children.filter((node) => node.kind !== 'folder' && isEntryName(posix.basename(node.path)));
  return entries.find((node) => node.path.endsWith('/SKILL.md')) ?? entries[0];
}

/** A folder with nothing but a link to another listed SKILL.md is that skill again. */
function dropAliases(candidates: Candidate[], source: Source): Candidate[] {
  const listed = new Set(candidates.map(({ entry }) => entry.path));
  return candidates.filter(({ entry, children }) => {
    if (entry.kind !== 'link') return true;
    const target = source.tree.follow(entry.path)?.path;
    if (!target || children.filter((node) => !isClutter(posix.basename(node.path))).length > 1) return true;
    if (listed.has(target)) return false;
    listed.add(target);
    return true;
  });
}

export function tooDeepError(file: string): CrashtestError {
  return new CrashtestError('too-deep', `Folders are nested more than ${MAX_DEPTH} deep.`, {
    file,
    next: 'Flatten or remove them.',
  });
}

function submodule(): CrashtestError {
  return new CrashtestError('submodule', 'This is a git submodule, and submodules are never fetched.', {
    next: "Pass the submodule's own URL.",
  });
}

function searchTooLarge(): CrashtestError {
  return new CrashtestError('source-too-large', `The search stopped after ${count(MAX_SOURCE_ENTRIES)} entries.`, {
    next: 'Pass the folder that holds the skills.',
  });
}
