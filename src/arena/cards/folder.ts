import { posix } from 'node:path';
import type * as z from 'zod';
import { decodeText } from '../../evidence/text.ts';
import { count, MAX_DEPTH, MAX_SKILL_BYTES, MAX_SKILL_FILES, MB } from '../../skills/limits.ts';
import { isClutter, isDependencyFolder } from '../../skills/names.ts';
import { freeze, type LooseFile, type SnapshotFile } from '../../skills/skill.ts';
import type { Source } from '../../skills/sources/tree.ts';
import { type Parsed, parseYaml } from '../../skills/yaml-file.ts';
import { CrashtestError } from '../../system/errors.ts';
import { PARSED_YAML } from './parsed-yaml.ts';
import { CARD_DOCS, isPlainPath } from './schema.ts';

export type Files = readonly SnapshotFile[];

/** A card's or scenario's folder, frozen. */
export interface Folder {
  hash: string;
  files: Files;
  /** How the user refers to a path in it. */
  label(path: string): string;
}

/** `npm pack` drops `.gitignore` files, so a name in a data folder may spell its leading dot as `dot-`. */
export async function readFolder(source: Source, path: string): Promise<Folder> {
  const label = (route: string): string => source.label(posix.join(posix.relative(source.root, path), route));
  const refuse = (route: string, problem: string, next: string): never => {
    throw new CrashtestError('bad-card', problem, { file: label(route), next });
  };
  const files: LooseFile[] = [];
  let [entries, size] = [0, 0];
  const take = async (folder: string, depth: number): Promise<void> => {
    for (const node of source.tree.list(folder)) {
      const [name, route] = [posix.basename(node.path), posix.relative(path, node.path)];
      if (isClutter(name) || isDependencyFolder(name)) continue;
      size += node.kind === 'file' ? node.size : 0;
      if (++entries > MAX_SKILL_FILES || size > MAX_SKILL_BYTES || depth > MAX_DEPTH) {
        const limits = `${count(MAX_SKILL_FILES)} files, ${MAX_SKILL_BYTES / MB} MB or ${MAX_DEPTH} levels`;
        refuse('', `This is over the limit of ${limits}.`, 'For a large project, use --repo.');
      }
      const meant = route.replace(/(^|\/)dot-/g, '$1.');
      if (!isPlainPath(meant)) refuse(route, 'This name would not stay inside the repository.', 'Rename it.');
      if (node.kind === 'folder') await take(node.path, depth + 1);
      else if (node.kind === 'file') files.push({ path: meant, bytes: await node.read(), executable: node.executable });
      else if (node.kind === 'invalid') throw node.error;
      // A link in a stranger's card could put one of the user's files in front of a model.
      else refuse(route, 'A card holds only ordinary files, not links or submodules.', 'Replace it with a copy.');
    }
  };
  await take(path, 0);
  return { ...freeze(files), label };
}

export function under({ files }: Pick<Folder, 'files'>, part: string): Files {
  return files.flatMap((file) =>
    file.path.startsWith(`${part}/`) ? { ...file, path: file.path.slice(part.length + 1) } : [],
  );
}

/** A shell can't read a script that was saved with CRLF or a byte order mark. Other files may be data, and keep theirs. */
export function runnable(files: Files): Files {
  return files.flatMap((file) => {
    const marked = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff|[^\n]*\r\n)/.test(file.bytes.toString('latin1', 0, 4096));
    const text = marked ? decodeText(file.bytes) : undefined;
    if (text === undefined || !(/\.(ba)?sh$/.test(file.path) || text.startsWith('#!'))) return file;
    return freeze([{ path: file.path, executable: file.executable, bytes: Buffer.from(text) }]).files;
  });
}

export const isYamlNamed = (stem: string, path: string): boolean => path === `${stem}.yaml` || path === `${stem}.yml`;

/** Reads `stem.yaml` or `stem.yml`. */
export function readYamlIn<T>(folder: Folder, stem: string, schema: z.ZodType<T>): Parsed<T> {
  const file = folder.files.find(({ path }) => isYamlNamed(stem, path));
  const read = (): Buffer => {
    if (!file) throw new Error('there is no such file');
    return file.bytes;
  };
  const parse = (): Parsed<T> => parseYaml(folder.label(file?.path ?? `${stem}.yaml`), read, schema, CARD_DOCS);
  const json = file && PARSED_YAML[file.hash];
  const known = json ? schema.safeParse(JSON.parse(json), { jitless: true }) : undefined;
  return known?.success ? { value: known.data, mistake: (...about) => parse().mistake(...about) } : parse();
}
