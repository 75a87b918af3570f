import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import type { Includes } from '../../skills/file-filter.ts';
import { filledText, type JsonFile, parseList } from '../../skills/json-file.ts';
import type { Skill } from '../../skills/skill.ts';
import type { Files } from '../cards/folder.ts';
import { findInput, type Input, placeInputs } from './inputs.ts';

/** One of a skill's own test cases. */
export interface Eval {
  id: string;
  /** The prompt, and where its files are if it doesn't say. */
  task: string;
  /** Under their paths in the workspace. */
  files: Files;
  expectedOutput: string | undefined;
  /** The expected output stands in when none is listed. */
  expectations: string[];
}

const EXAMPLE = '{"evals": [{"id": 1, "prompt": "...", "files": ["evals/files/a.csv"], "expectations": ["..."]}]}';
const MAX_EXPECTATIONS = 50;

const statements = z.array(z.union([filledText, z.record(z.string(), z.unknown())])).nullish();

/** Other tools add keys of their own. */
const schema = z.looseObject({
  id: z.union([filledText, z.number()]).nullish(),
  prompt: filledText,
  expected_output: z.string().nullish(),
  files: z.array(filledText).nullish(),
  expectations: statements,
  assertions: statements,
});

/** `folder` is where the file lies, if the user named it. */
export async function readEvals(
  file: JsonFile,
  skill: Skill,
  folder: string | undefined,
  includes: Includes = {},
): Promise<Eval[]> {
  const { value, mistake } = parseList(file, 'evals', schema, EXAMPLE);
  const evals: Eval[] = [];
  for (const [index, entry] of value.entries()) {
    for (const key of Object.keys(entry)) {
      const meant = Object.keys(schema.shape).find((known) => !(known in entry) && isSlip(key, known));
      if (meant) throw mistake([index, key], `\`${key}\` is not a known key`, `Did you mean ${meant}?`);
    }
    const id = String(entry.id ?? index + 1);
    if (evals.some((other) => other.id === id)) {
      throw mistake([index, 'id'], `Two evals have the id ${id}`, 'Give each its own.');
    }
    const inputs: Input[] = [];
    for (const [at, path] of (entry.files ?? []).entries()) {
      const input = await findInput(path, skill, folder, file.bytes, includes);
      if ('problem' in input) throw mistake([index, 'files', at], input.problem, input.next);
      inputs.push(input);
    }
    const placed = placeInputs(entry.prompt, inputs);
    if ('problem' in placed) throw mistake([index, 'files'], placed.problem, placed.next);
    const expectedOutput = entry.expected_output?.trim() || undefined;
    const listed = [...new Set([...(entry.expectations ?? []), ...(entry.assertions ?? [])].map(worded))];
    if (listed.length > MAX_EXPECTATIONS) {
      throw mistake([index], `An eval may have ${MAX_EXPECTATIONS} expectations at most`, 'Split it.');
    }
    const expectations = listed.length === 0 && expectedOutput ? [expectedOutput] : listed;
    evals.push({ id, ...placed, expectedOutput, expectations });
  }
  return evals;
}

/** A misspelt optional key would otherwise lose its files or expectations without a word. */
function isSlip(key: string, known: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return distance(plain(key), plain(known)) <= (known.length > 8 ? 2 : known.length > 2 ? 1 : 0);
}

/** Some tools write an assertion as an object. A grader can read those that have no sentence in them as they are. */
function worded(statement: string | Record<string, unknown>): string {
  if (typeof statement === 'string') return statement;
  const sentence = statement.text ?? statement.description;
  return typeof sentence === 'string' && !('value' in statement) ? sentence : JSON.stringify(statement);
}
