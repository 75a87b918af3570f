import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../system/errors.ts';
import { removeTree } from '../system/files.ts';
import { importSkills } from './import.ts';
import type { Skill, Snapshot } from './skill.ts';
import { writeSnapshot } from './snapshot.ts';

/** Gives `use` a private copy of a snapshot on disk. */
export async function inPrivateCopy<T>(
  snapshot: Snapshot,
  name: string,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), 'skill-copy-'));
  try {
    writeSnapshot(snapshot, join(root, name));
    return await use(join(root, name));
  } finally {
    removeTree(root);
  }
}

/** Reads a snapshot as any skill is read. It keeps the path of the skill that it came from. */
export function readSnapshot(snapshot: Snapshot, { folder, path }: Pick<Skill, 'folder' | 'path'>): Promise<Skill> {
  return inPrivateCopy(snapshot, folder, async (copy) => {
    try {
      const { skills, refused } = await importSkills(copy, { known: snapshot.files.map((file) => file.path) });
      const [skill] = skills;
      if (skill?.snapshot.hash === snapshot.hash) return { ...skill, path };
      throw new Error(refused[0]?.message ?? 'It has no SKILL.md at its top, or has files that no snapshot holds.');
    } catch (error) {
      throw new Error(messageOf(error).replaceAll(`${copy}/`, '').replaceAll(copy, folder));
    }
  });
}
