import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { decodeText } from '../evidence/text.ts';
import type { Includes } from '../skills/file-filter.ts';
import { explainLeftOut, findLeftOut } from '../skills/left-out.ts';
import type { LeftOut } from '../skills/skill.ts';
import { CrashtestError } from '../system/errors.ts';
import { createGuide, type Guide } from './content/guide.ts';

export interface SkillFiles {
  name: string;
  files: ReadonlyMap<string, { bytes: Uint8Array }>;
  leftOut?: readonly LeftOut[];
}

export async function readSkill(source: string, includes: Includes): Promise<SkillFiles> {
  const { skills, refused } = await (await import('../skills/import.ts')).importSkills(source, includes);
  const [skill] = skills;
  if (skill && skills.length === 1)
    return {
      name: skill.name,
      leftOut: skill.leftOut,
      files: new Map(skill.snapshot.files.map((file) => [file.path, file])),
    };
  const problem = skill ? `${source} holds ${skills.length} skills.` : (refused[0]?.message ?? '');
  throw new CrashtestError('bad-skill', problem, { next: "Give --skill one skill's folder, or leave it out." });
}

/** The entry file, and then each of `required`. */
export function createGuides({ name, files, leftOut }: SkillFiles, required: readonly string[]): Guide[] {
  const entry = files.has('SKILL.md') ? 'SKILL.md' : [...files.keys()].find((path) => /^skill\.md$/i.test(path));
  return [...new Set([entry ?? 'SKILL.md', ...required.map((path) => posix.normalize(path))])].map((path) => {
    const bytes = Buffer.from(files.get(path)?.bytes ?? []);
    const text = isUtf8(bytes) ? bytes.toString() : decodeText(bytes);
    if (text.trim() !== '')
      return createGuide({ id: `${name}/${path}`, skill: name, path, entry: path === entry, text });
    const missed = findLeftOut(leftOut, path);
    const told = missed && explainLeftOut(missed);
    if (told) throw new CrashtestError('bad-requirement', `${told.problem}.`, { next: told.next });
    throw new CrashtestError('bad-requirement', `${path} is ${files.has(path) ? 'empty' : `not a file of ${name}`}.`, {
      next: "Give --require a text file's path within the skill's folder.",
    });
  });
}
