import { posix } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import { type Candidate, tooDeepError } from './discover.ts';
import type { FileFilter } from './file-filter.ts';
import {
  count,
  MAX_DEPTH,
  MAX_SKILL_BYTES,
  MAX_SKILL_FILES,
  MAX_SKILL_FOLDERS,
  MAX_SOURCE_ENTRIES,
  MB,
} from './limits.ts';
import { isClutter, isDependencyFolder } from './names.ts';
import { danglingLink, type LeftOut, type SkillWarning, warning } from './skill.ts';
import type { Source, TreeFile, TreeNode } from './sources/tree.ts';

export interface Contents {
  /** By path in the snapshot. */
  files: Map<string, TreeFile>;
  bytes: number;
  entryFile: TreeFile;
  leftOut: LeftOut[];
  warnings: SkillWarning[];
}

/** Decides what belongs in a skill's snapshot. It reads only ignore rules, so an oversized skill costs next to nothing. */
export async function collect(skill: Candidate, source: Source, filter: FileFilter): Promise<Contents> {
  const label = (route: string): string => source.label(posix.join(skill.route, route));
  const entryFile = findEntryFile(skill.entry, source, label(posix.basename(skill.entry.path)));
  const contents: Contents = { files: new Map(), bytes: 0, entryFile, leftOut: [], warnings: [] };
  let folders = 0;
  const tooBig = (code: string, amount: string): CrashtestError =>
    new CrashtestError(code, `The skill is over the limit: it holds more than ${amount}.`, {
      file: source.label(skill.route),
      next: 'Move what the agent does not need out of its folder.',
    });
  const leaveOut = (code: string, route: string, reason: string, next: string): void => {
    // Links between folders can lead to one bad link by a great many routes.
    if (contents.warnings.length >= MAX_SKILL_FILES) throw tooBig('too-many-files', `${count(MAX_SKILL_FILES)} files`);
    contents.warnings.push(warning(code, `${route} ${reason}, so it is left out of the snapshot. ${next}`));
  };

  const take = async (node: TreeNode, route: string, parents: string[]): Promise<void> => {
    if (node.kind === 'invalid') throw node.error;
    const reason = node === entryFile ? undefined : await filter.reasonFor(node, route);
    if (reason) {
      const isFolder = (node.kind === 'link' ? source.tree.follow(node.path) : node)?.kind === 'folder';
      contents.leftOut.push({ path: isFolder ? `${route}/` : route, reason });
      if (contents.leftOut.length > MAX_SOURCE_ENTRIES)
        throw tooBig('too-many-files', `${count(MAX_SKILL_FILES)} files`);
    } else if (node.kind === 'file') {
      contents.files.set(route, node);
      contents.bytes += node.size;
      if (contents.files.size > MAX_SKILL_FILES) throw tooBig('too-many-files', `${count(MAX_SKILL_FILES)} files`);
      if (contents.bytes > MAX_SKILL_BYTES) throw tooBig('too-large', `${MAX_SKILL_BYTES / MB} MB unpacked`);
    } else if (node.kind === 'folder') {
      if (parents.length >= MAX_DEPTH) throw tooDeepError(label(route));
      if (++folders > MAX_SKILL_FOLDERS) throw tooBig('too-many-files', `${count(MAX_SKILL_FOLDERS)} folders`);
      await takeAll(source.tree.list(node.path), route, [...parents, node.path]);
    } else if (node.kind === 'link') await takeLink(node.path, route, parents);
    else if (node.kind === 'submodule') leaveOut('submodule', route, 'is a git submodule', 'Commit its files instead.');
    else leaveOut('special-file', route, 'is not an ordinary file with a UTF-8 name', 'Remove or rename it.');
  };

  const takeLink = async (link: string, route: string, parents: string[]): Promise<void> => {
    const target = source.tree.follow(link);
    if (!target) {
      leaveOut('dangling-symlink', route, 'is a link to nothing in the source', 'Repair or remove it.');
    } else if (!belongsTo(skill.path, target.path)) {
      leaveOut('outside-symlink', route, 'is a link that escapes the skill', 'Copy its target into the skill.');
    } else if (parents.includes(target.path)) {
      leaveOut('symlink-loop', route, 'is a link to a folder that contains it', 'Remove it.');
    } else await take(target, route, parents);
  };

  const takeAll = async (nodes: TreeNode[], folder: string, parents: string[]): Promise<void> => {
    for (const node of nodes) {
      const name = posix.basename(node.path);
      const route = folder ? `${folder}/${name}` : name;
      if (isDependencyFolder(name)) {
        leaveOut('dependencies-left-out', route, 'holds installed packages', 'Have the skill install them.');
      } else if (!isClutter(name)) await take(node === skill.entry ? entryFile : node, route, parents);
    }
  };

  await takeAll(skill.children, '', [skill.path]);
  return contents;
}

/** What a snapshot leaves out counts as outside: `.git/config` can hold a token. */
function belongsTo(folder: string, path: string): boolean {
  const parts = posix.relative(folder, path).split('/');
  return isInside(folder, path) && !parts.some((part) => isClutter(part) || isDependencyFolder(part));
}

function findEntryFile(entry: TreeNode, source: Source, file: string): TreeFile {
  const node = entry.kind === 'link' ? source.tree.follow(entry.path) : entry;
  if (!node) throw danglingLink(file);
  if (node.kind === 'invalid') throw node.error;
  if (node.kind === 'file') return node;
  throw new CrashtestError('not-a-file', 'This is not an ordinary file.', {
    file,
    next: 'Replace it with a Markdown file.',
  });
}
