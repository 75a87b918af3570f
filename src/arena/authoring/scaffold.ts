import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { freeze, writeSnapshot } from '../../skills/skill.ts';
import { openFolder } from '../../skills/sources/disk.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { packageRoot } from '../../system/paths.ts';
import { suggestion } from '../../system/suggest.ts';
import { builtInCardIds, cardsFolder } from '../cards/built-in.ts';
import { readFolder } from '../cards/folder.ts';

export interface Scaffold {
  id: string;
  path: string;
  files: string[];
}

const SCHEMA = 'card.schema.json';

/** Starts a card that already passes `cards check`: the sample, or a copy of a built-in one. It overwrites nothing. */
export async function createCard(path: string, from?: string): Promise<Scaffold> {
  if (from !== undefined && !builtInCardIds().includes(from)) {
    throw new CrashtestError('unknown-card', `There is no built-in card named "${from}".`, {
      next: suggestion(from, builtInCardIds()),
    });
  }
  if (existsSync(path) && !(statSync(path).isDirectory() && readdirSync(path).length === 0)) {
    throw new CrashtestError('already-exists', 'Something is already here.', {
      file: path,
      next: 'Name a new or empty folder.',
    });
  }
  const id = basename(resolve(path));
  const source = openFolder(from ? join(cardsFolder(), from) : join(packageRoot(), 'samples', 'card'), path);
  const schemas = openFolder(join(packageRoot(), 'schemas'), path);
  const files = (await readFolder(source, source.root)).files.map((file) => {
    // A real .gitignore here would keep the card's own files out of its author's repository.
    if (file.path !== 'card.yaml') return { ...file, path: file.path.replace(/(^|\/)\.git/g, '$1dot-git') };
    const text = file.bytes.toString().replace(/^name: .*/m, () => `name: ${JSON.stringify(toTitle(id))}`);
    return { ...file, bytes: Buffer.from(`# yaml-language-server: $schema=${SCHEMA}\n${text}`) };
  });
  const schema = (await readFolder(schemas, schemas.root)).files.filter((file) => file.path === SCHEMA);
  const card = freeze([...files, ...schema]);
  try {
    writeSnapshot(card, path);
  } catch (cause) {
    throw new CrashtestError('cannot-write', `Could not write the card: ${messageOf(cause)}.`, {
      file: path,
      next: 'Name a folder that you can write to.',
      cause,
    });
  }
  return { id, path, files: card.files.map((file) => file.path) };
}

const toTitle = (id: string): string =>
  id
    .replace(/[-_]+/g, ' ')
    .replace(/(^| )\p{Ll}/gu, (start) => start.toUpperCase())
    .trim() || id;
