import { posix } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { MAX_DEPTH } from '../limits.ts';
import { byPath, type Tree, type TreeFile, type TreeNode } from './tree.ts';

export type Member =
  Omit<TreeFile, 'path'> | { kind: 'folder' | 'special' | 'submodule' } | { kind: 'link'; target: string };

/** As on Linux. */
const MAX_LINK_HOPS = 40;

/**
 * The members of a zip or commit, as a tree rooted at `/`. Nothing is unpacked and links resolve only among the
 * members, so no name can reach the disk. A bad member becomes an `invalid` node, and spoils only its own skill.
 */
export class Archive implements Tree {
  private readonly folders = new Map<string, Map<string, TreeNode>>([['/', new Map()]]);
  private readonly targets = new Map<string, string>();

  add(name: string, member: Member): void {
    const parts = name.split('/').filter((part) => part !== '' && part !== '.');
    const shown = JSON.stringify(name.slice(0, 200));
    const isAbsolute = /^(\/|[a-z]:\/)/i.test(name) && parts.length > 0;
    if (isAbsolute || parts.includes('..')) {
      const before = isAbsolute ? [] : parts.slice(0, Math.min(parts.indexOf('..'), MAX_DEPTH));
      this.spoil([...before, '..'], 'path-escapes', `The path ${shown} escapes its folder.`);
    } else if (parts.length > MAX_DEPTH) {
      this.spoil(parts.slice(0, MAX_DEPTH), 'too-deep', `${shown} is nested more than ${MAX_DEPTH} folders deep.`);
    } else if (parts.some((part) => part.includes('\0') || Buffer.byteLength(part) > 255)) {
      this.spoil(parts, 'bad-file-name', `No disk can hold a file named ${shown}.`);
    } else if (parts.length > 0) {
      this.put(parts, member);
    }
  }

  list(folder: string): TreeNode[] {
    return [...(this.folders.get(folder)?.values() ?? [])].sort(byPath);
  }

  follow(link: string): TreeNode | undefined {
    const pending = link.split('/');
    let node: TreeNode = { kind: 'folder', path: '/' };
    let hops = 0;
    for (let part = pending.shift(); part !== undefined; part = pending.shift()) {
      if (node.kind !== 'folder' || (part === '..' && node.path === '/')) return undefined;
      if (part === '' || part === '.') continue;
      const next: TreeNode | undefined =
        part === '..' ? { kind: 'folder', path: posix.dirname(node.path) } : this.folders.get(node.path)?.get(part);
      if (!next) return undefined;
      if (next.kind === 'link') {
        const target = this.targets.get(next.path);
        if (!target || target.startsWith('/') || ++hops > MAX_LINK_HOPS) return undefined;
        pending.unshift(...target.split('/'));
      } else node = next;
    }
    return node;
  }

  private spoil(parts: string[], code: string, problem: string): void {
    const error = new CrashtestError(code, problem, { next: 'Remove that entry and pack the skill again.' });
    this.put(parts, { kind: 'invalid', error });
  }

  private put(parts: string[], member: Member | { kind: 'invalid'; error: CrashtestError }): void {
    let path = '';
    for (const [index, part] of parts.entries()) {
      const siblings = this.folders.get(path || '/') ?? new Map<string, TreeNode>();
      this.folders.set(path || '/', siblings);
      path = `${path}/${part}`;
      const node: TreeNode = index === parts.length - 1 ? { ...member, path } : { kind: 'folder', path };
      const earlier = siblings.get(part);
      if (!earlier) siblings.set(part, node);
      else if (earlier.kind !== 'invalid' && (earlier.kind !== 'folder' || node.kind !== 'folder')) {
        // Unpackers disagree about which one wins, so there is no telling what an agent would get.
        const error = new CrashtestError('duplicate-entry', `${JSON.stringify(path.slice(1))} is stored twice.`, {
          next: 'Pack the skill again into a new archive.',
        });
        siblings.set(part, { kind: 'invalid', path, error });
      }
    }
    if (member.kind === 'link') this.targets.set(path, member.target);
  }
}
