import { lstatSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { FileFilter, type Includes, showsCredentials } from '../../skills/file-filter.ts';
import { Ignores } from '../../skills/ignored.ts';
import { explainLeftOut, findLeftOut } from '../../skills/left-out.ts';
import { MAX_SKILL_BYTES } from '../../skills/limits.ts';
import { freeze, type LeftOut, type LooseFile, type Skill } from '../../skills/skill.ts';
import { openFolder } from '../../skills/sources/disk.ts';
import { isExecutable, realPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import { type Files, readFolder } from '../cards/folder.ts';
import { isPlainPath } from '../cards/schema.ts';

/** One entry of an eval's `files`: a file, or a folder of them. */
export interface Input {
  path: string;
  files: readonly LooseFile[];
}

interface Problem {
  problem: string;
  next: string;
}

/** It would tell the player that it is being tested. */
const TEST_FOLDERS = /^evals\/((files|fixtures|inputs)(\/|$))?/i;

/** Looks in the skill and its `evals/`, and then beside a file that the user named. The answer `key` is never taken. */
export async function findInput(
  written: string,
  skill: Skill,
  folder: string | undefined,
  key: Buffer,
  includes: Includes,
): Promise<Input | Problem> {
  const path = posix.normalize(written.replaceAll('\\', '/')).replace(/\/$/, '');
  const next = "Give its path from the skill's folder, such as evals/files/a.csv.";
  if (!isPlainPath(path)) return { problem: `${JSON.stringify(written)} is not a path inside the skill`, next };
  const within = (prefix: string): LooseFile[] =>
    skill.snapshot.files
      .filter((file) => `${file.path}/`.normalize().startsWith(`${prefix}${path}/`.normalize()))
      .map((file) => ({ ...file, path: file.path.normalize().slice(prefix.length) }));
  let found = [within(''), within('evals/')].find((files) => files.length > 0);
  const missed = found
    ? undefined
    : [path, `evals/${path}`].flatMap((each) => {
        const leftOut = findLeftOut(skill.leftOut, each);
        return leftOut ? { ...leftOut, path: each } : [];
      })[0];
  const roots = folder === undefined ? [] : [folder, ...(path.startsWith('evals/') ? [dirname(folder)] : [])];
  for (const root of roots) {
    if (found) break;
    found = await onDisk(root, path);
    const unwanted = found && (await findUnwanted(root, path, found, includes));
    if (unwanted) return explainLeftOut(unwanted);
  }
  if (!found && missed) return explainLeftOut(missed);
  const files = found?.filter((file) => !file.bytes.equals(key) && isPlainPath(file.path)) ?? [];
  if (files.length > 0) return { path: path.normalize(), files };
  return found?.length
    ? { problem: `${path} holds the expectations, which the agent must not see`, next: 'Take it out of `files`.' }
    : { problem: `There is no file ${JSON.stringify(written)}`, next };
}

/** Files from outside the skill pass the same filter. `path` itself was asked for, so it is not ignored. */
async function findUnwanted(
  root: string,
  path: string,
  files: readonly LooseFile[],
  includes: Includes,
): Promise<LeftOut | undefined> {
  const source = openFolder(root, root);
  const asked = source.tree.follow(join(root, path));
  const entry = asked?.kind === 'folder' ? join(asked.path, 'SKILL.md') : (asked?.path ?? root);
  const filter = new FileFilter(new Ignores(source).around(entry), includes);
  for (const file of files) {
    // A name that is spelt `dot-env` on disk is a made-up file.
    const node = source.tree.follow(join(root, file.path));
    if (!node || filter.names(file.path)) continue;
    const reason = showsCredentials([file.path, node.path], file.bytes)
      ? 'credentials'
      : await filter.reasonFor(node, file.path);
    if (reason) return { path: file.path, reason };
  }
  return undefined;
}

async function onDisk(root: string, path: string): Promise<LooseFile[] | undefined> {
  const real = realPath(join(root, path));
  // A link could put any of the user's files in front of a model.
  if (!real || !isInside(realPath(root) ?? root, real)) return undefined;
  const stat = lstatSync(real);
  if (stat.isFile() && stat.size <= MAX_SKILL_BYTES) {
    return [{ path: path.normalize(), bytes: readFileSync(real), executable: isExecutable(real) }];
  }
  if (!stat.isDirectory()) return undefined;
  const source = openFolder(real, real);
  const { files } = await readFolder(source, source.root);
  return files.map((file) => ({ ...file, path: `${path}/${file.path}`.normalize() }));
}

/** Puts each input where the prompt says that it is, and tells the agent where the others are. */
export function placeInputs(prompt: string, inputs: readonly Input[]): { task: string; files: Files } | Problem {
  const words = prompt
    .normalize()
    .split(/[\s"'`“”‘’()<>[\],;]+/)
    .map((word) => word.replace(/^@?(\.\/)?|[/.:!?]+$/g, ''));
  const moves = inputs.map((input) => findMove(input, inputs, words));
  const files = new Map<string, LooseFile>();
  const unmentioned = new Set<string>();
  for (const [index, input] of inputs.entries()) {
    // A file that isn't named goes along with its neighbours, so that a project keeps its shape.
    const move = moves[index] ?? moves.find((other) => other && input.path.startsWith(other.from));
    const placed = (path: string): string =>
      move ? move.to + path.slice(move.from.length) : path.replace(TEST_FOLDERS, '');
    for (const file of input.files) {
      const path = placed(file.path) || file.path;
      const rival = [...files.values()].find((other) => overlap(other.path, path));
      if (rival && !(rival.path === path && rival.bytes.equals(file.bytes))) {
        return { problem: `Two files would both be ${path} in the workspace`, next: 'Rename one of them.' };
      }
      files.set(path, { ...file, path });
      const shown = placed(input.path) || path;
      if (!words.includes(shown)) unmentioned.add(shown);
    }
  }
  const note = unmentioned.size > 0 ? `\n\nFiles: ${[...unmentioned].join(', ')}` : '';
  return { task: prompt + note, files: freeze(files.values()).files };
}

/** Whether two paths can't both be files. */
export const overlap = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);

/** The change of leading folders that turns an input's path into the one in the prompt. */
function findMove(
  { path }: Input,
  inputs: readonly Input[],
  words: readonly string[],
): { from: string; to: string } | undefined {
  const name = `/${posix.basename(path)}`;
  const named = words.filter((word) => word.endsWith(name) && isPlainPath(word) && !/^[~$]|:/.test(word));
  const alone = inputs.filter((other) => `/${other.path}`.endsWith(name)).length === 1;
  const wanted = named.find((word) => `/${path}`.endsWith(`/${word}`)) ?? (alone ? named[0] : undefined);
  if (wanted === undefined) return undefined;
  const [from, to] = [path.split('/'), wanted.split('/')];
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  const prefix = (parts: string[]): string => parts.map((part) => `${part}/`).join('');
  return { from: prefix(from), to: prefix(to) };
}
