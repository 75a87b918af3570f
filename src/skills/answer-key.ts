import { readFileSync, statSync } from 'node:fs';
import { attempt, CrashtestError } from '../system/errors.ts';
import { type JsonFile, MAX_JSON_BYTES } from './json-file.ts';
import { explainLeftOut } from './left-out.ts';
import { freeze, type Skill } from './skill.ts';

/** The file that the user named, or else the first of a skill's files with a `usual` name. */
export function findAnswerKey(skill: Skill, given: string | undefined, usual: RegExp): JsonFile | undefined {
  if (given === undefined) {
    const file = skill.snapshot.files.find(({ path }) => usual.test(path));
    const missed = file ? undefined : skill.leftOut.find(({ path }) => path === 'evals/' || usual.test(path));
    if (missed) {
      const { problem, next } = explainLeftOut(missed);
      throw new CrashtestError('needs-left-out', `${problem}.`, { file: skill.path, next });
    }
    return file && { label: `${skill.path}/${file.path}`, bytes: file.bytes };
  }
  const stat = attempt(() => statSync(given));
  const bytes = stat?.isFile() && stat.size <= MAX_JSON_BYTES && attempt(() => readFileSync(given));
  if (bytes) return { label: given, bytes };
  throw new CrashtestError('bad-file', 'There is no readable file of at most 1 MB here.', {
    file: given || '""',
    next: 'Check the path.',
  });
}

/** The skill as its subject gets it: without `evals/`, which packaging leaves out too, or any copy of the key. */
export function blinded(skill: Skill, key: JsonFile): Skill {
  const files = skill.snapshot.files.filter(({ path, bytes }) => !/^evals\//i.test(path) && !bytes.equals(key.bytes));
  return { ...skill, snapshot: freeze(files) };
}
