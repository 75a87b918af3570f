import * as z from 'zod';
import { count, MAX_SKILL_BYTES, MAX_SKILL_FILES, MB } from '../../../skills/limits.ts';
import { writeSnapshot } from '../../../skills/skill.ts';
import { attempt, CrashtestError } from '../../../system/errors.ts';
import { Machine } from '../../../system/machine/machine.ts';
import { globMatcher } from '../../cards/file-kinds.ts';
import { type Files, filesOf, type Generator, type Scenario } from '../../cards/scenario.ts';
import { CARD_DOCS, isPlainPath } from '../../cards/schema.ts';
import { solutionPaths } from '../../cards/solution.ts';
import type { Scratch } from '../scratch.ts';
import { type History, type NewFile, toDay } from './commits.ts';

const TIMEOUT_MS = 60_000;
const MAX_COMMITS = 5000;

const commitSchema = z.strictObject({
  message: z.string().trim().min(1),
  // Git's import stream is read by lines, so a name must not be able to start another.
  author: z.string().regex(/^\p{L}[\p{L} .'-]*$/u, 'use only letters, spaces, dots and dashes'),
  date: z.iso.datetime({ offset: true }).refine((date) => Date.parse(date) >= 0, 'git has no dates before 1970'),
  files: z
    .record(z.string(), z.string().nullable())
    .superRefine((files, context) => {
      const wrong = Object.keys(files).find((path) => !isPlainPath(path));
      if (wrong !== undefined) context.addIssue(`${JSON.stringify(wrong)} would not stay inside the repository`);
    })
    .default({}),
  repo: z.array(z.string()).default([]),
});

const outputSchema = z.array(commitSchema).min(1).max(MAX_COMMITS);

/** Runs a scenario's generator on a machine of its own, so that no workspace holds a trace of it. */
export async function generateHistory(
  scenario: Scenario,
  { command, files }: Generator,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<History> {
  const machine = new Machine(scratch.host, scratch.newFolder(), 'generator');
  writeSnapshot({ files }, machine.workspace);
  const options = { signal, timeoutMs: TIMEOUT_MS, keepBytes: MAX_SKILL_BYTES, mergeOutput: false };
  const { exitCode, timedOut, stdout, stderr } = await machine.shell(command, options);
  if (exitCode !== 0) {
    const how = timedOut ? `did not finish in ${TIMEOUT_MS / 1000} s` : `exited with code ${exitCode}`;
    const tail = stderr.toString().trim().split('\n').slice(-15).join('\n');
    throw generatorError(
      `\`${command}\` ${how}${tail ? `:\n${tail}\n` : '.'}`,
      'It runs in a copy of generator/, with a fresh home and no network.',
    );
  }
  if (stdout.length >= MAX_SKILL_BYTES) throw tooLarge();
  const history = readHistory(stdout.toString(), filesOf(scenario));
  // The solution is applied as a patch, which is made before anything is generated.
  const isGenerated = (path: string): boolean =>
    history.files.some((file) => file.path === path) && !filesOf(scenario).some((file) => file.path === path);
  const changed = scenario.reference && solutionPaths(scenario).find(isGenerated);
  if (!changed) return history;
  throw generatorError(`writes ${changed}, which the solution changes.`, 'Put that file in repo/.');
}

/** A file of `repo/` enters at the last commit that names it, or else the first, so it always ends as it is there. */
export function readHistory(output: string, repo: Files): History {
  const json: unknown = attempt(() => JSON.parse(output));
  const parsed = outputSchema.safeParse(json);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const [index, ...keys] = issue?.path ?? [];
    const where = index === undefined ? 'a list' : [`commit ${Number(index) + 1}`, ...keys.map(String)].join(', ');
    const problem = json === undefined ? 'did not print JSON.' : `printed ${where} wrongly: ${issue?.message}.`;
    throw generatorError(problem, `Print only a list of commits, as in ${CARD_DOCS}.`);
  }
  const steps = parsed.data.map(({ files, repo: globs, ...about }) => ({
    ...about,
    isNamed: globMatcher(globs),
    changes: new Map<string, NewFile | null>(
      Object.entries(files).map(([path, text]) => [
        path,
        text === null ? null : { path, bytes: Buffer.from(text), executable: text.startsWith('#!') },
      ]),
    ),
  }));
  for (const file of repo) {
    const step = steps.findLast(({ isNamed, changes }) => changes.has(file.path) || isNamed(file.path)) ?? steps[0];
    step?.changes.set(file.path, file);
  }
  const files = [...new Map(steps.flatMap(({ changes }) => [...changes])).values()].flatMap((file) => file ?? []);
  if (files.length > MAX_SKILL_FILES) throw tooLarge();
  if (files.length === 0) throw generatorError('leaves no file.', 'Give a commit some `files`.');
  const commits = steps.map(({ message, author, date, changes }) => ({
    message,
    author,
    day: toDay(date),
    files: [...changes.values()].flatMap((file) => file ?? []),
    removes: [...changes].flatMap(([path, file]) => (file ? [] : path)),
  }));
  return { commits, files };
}

function tooLarge(): CrashtestError {
  const limits = `${count(MAX_SKILL_FILES)} files or ${MAX_SKILL_BYTES / MB} MB`;
  return generatorError(`is over the limit of ${limits}.`, 'For a larger project, use --repo.');
}

function generatorError(problem: string, next: string): CrashtestError {
  return new CrashtestError('setup-failed', `The scenario's generator ${problem}`, { next });
}
