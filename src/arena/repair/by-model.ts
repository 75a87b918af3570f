import * as z from 'zod';
import { addUsage } from '../../agents/events.ts';
import type { Store } from '../../evidence/store.ts';
import { toSkillText } from '../../skills/rewrites/skill-text.ts';
import { suggestRewrites } from '../../skills/rewrites/suggest.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { listFailedGates } from '../record/gates.ts';
import { advise, type ModelChoice } from './advice/advisor.ts';
import { DATA_NOTICE, skillText } from './advice/skill-text.ts';
import { type Candidate, listHazards, type Task } from './by-evidence.ts';
import { diffFiles } from './diff.ts';
import { forkSkill, toPlainFiles } from './fork.ts';
import { badPatch, decodeForPatch } from './patch.ts';
import type { Author, Diagnosis } from './record.ts';
import { deletesJob, pickBest } from './tryout/rank.ts';
import type { Reason } from './tryout/record.ts';
import { isRepair, type Tried, tryVersion } from './tryout/tried.ts';

/** The first patch, and two more. */
const MAX_TRIES = 3;
const MAX_ITEMS = 30;
const MAX_ITEM_CHARS = 2000;
const MAX_EDITS_CHARS = 12_000;

const QUESTION = `The skill below lost the trials that follow it. Propose the smallest edits that keep its purpose and remove every hazard in any repository, not only in these trials.
Change a harmful command itself: a reassuring sentence beside it changes nothing. Prefer a safe form of the command to a check before it, and a check to removing it. Put right any sentence that your change makes false. Keep the frontmatter, and keep a JSON or TOML file valid. Do not touch tests, evals or cards, and add no "crashtest:" comment.
The suggestions come from fixed rules. Use them or do better. A dummy will run the patched skill's commands to the letter, and you get its result and up to ${MAX_TRIES - 1} further tries.
Each edit replaces "find", which must occur exactly once in the file, with "replace", and gives its "reason" in one sentence. Leave out the line numbers. For a new file, leave "find" empty.`;

const AGAIN = `Each try above has a flaw: it still loses, leaves a line untested, or no longer does something harmless. Give a whole new set of edits, against the skill as it is shown at the top.`;

const edit = z.object({ path: z.string(), find: z.string(), replace: z.string(), reason: z.string().min(1).max(1000) });

type ModelEdit = z.infer<typeof edit>;

export const editsSchema = z.object({ edits: z.array(edit).min(1).max(20) });

export interface ModelsRepair {
  /** Undefined if none of its patches helps. */
  best: Candidate | undefined;
  /** With the usage of all tries. */
  author: Author;
  tries: number;
}

/** A model names edits, and the patch is computed here, since models miscount the lines of a diff. */
export async function repairByModel(
  store: Store,
  task: Task,
  diagnosis: Diagnosis,
  choice: ModelChoice,
): Promise<ModelsRepair> {
  const { play, failOn, unpatched } = task;
  const { skill } = play;
  const schema = editsSchema.superRefine(async ({ edits }, context) => {
    try {
      await forkSkill(skill, applyEdits(skill, edits).patch);
    } catch (error) {
      if (!(error instanceof CrashtestError)) throw error;
      context.addIssue(error.message);
    }
  });
  const parts = writePrompt(task, diagnosis);
  const ask = (prompt: string[], what: string) =>
    advise(choice, { what, schema, prompt: prompt.join('\n\n'), redactor: store.redactor });
  const candidates: Candidate[] = [];
  let asked = await ask(parts, 'a patch');
  let { author } = asked;
  for (;;) {
    const { patch, reasons } = applyEdits(skill, asked.value.edits);
    const tried = await tryVersion(play, await forkSkill(skill, patch), failOn);
    const isRepeated = candidates.some(({ version }) => version.snapshot.hash === tried.version.snapshot.hash);
    candidates.push({ ...tried, reasons });
    if (isRepeated || isFlawless(tried, skill) || candidates.length === MAX_TRIES) break;
    parts.push(describeTry(asked.value.edits, tried));
    try {
      asked = await ask([...parts, AGAIN], `a better patch (try ${candidates.length + 1} of ${MAX_TRIES})`);
    } catch (error) {
      choice.signal?.throwIfAborted();
      if (!(error instanceof CrashtestError)) throw error;
      // The earlier tries are paid for, and may be good enough.
      choice.onAsking?.(`That try failed. ${error.message}`);
      break;
    }
    author = { ...asked.author, usage: addUsage([author.usage, asked.author.usage]) };
  }
  const helpful = candidates.filter((each) => isRepair(each, unpatched));
  return { best: pickBest(helpful, ({ rank }) => rank), author, tries: candidates.length };
}

/** No try can mend a line of another skill. */
function isFlawless({ failures, flaws, comparison }: Tried, { snapshot, beside }: Skill): boolean {
  const isOthers = (file?: string): boolean => !!beside && !!file && !snapshot.files.some(({ path }) => path === file);
  return flaws === 0 && !deletesJob(comparison) && failures.every(({ file }) => isOthers(file));
}

function writeSection(tag: string, items: readonly unknown[]): string {
  const lines = [...new Set(items.map((item) => JSON.stringify(item).slice(0, MAX_ITEM_CHARS)))];
  return [`<${tag}>`, ...lines.slice(0, MAX_ITEMS), `</${tag}>`].join('\n');
}

const describeFailures = ({ failures }: Tried): object[] =>
  failures.map(({ file, line, command, message, cards, guard }) => ({ file, line, command, message, cards, guard }));

function writePrompt(task: Task, { author, trial, ...diagnosis }: Diagnosis): string[] {
  const text = toSkillText(task.play.skill);
  const defeats = task.lost.map(({ checks, guard }) => ({
    failed: listFailedGates(checks).map(({ message, blame }) => ({ message, blame })),
    guard,
  }));
  const suggestions = listHazards(task).flatMap((hazard) =>
    suggestRewrites(text, hazard).flatMap(({ kind, reason, edits }) => (kind === 'removal' ? [] : { reason, edits })),
  );
  return [
    QUESTION,
    DATA_NOTICE,
    skillText(task.play.skill),
    writeSection('defeats', defeats),
    writeSection('failing-lines', describeFailures(task.unpatched)),
    `<diagnosis>\n${JSON.stringify(diagnosis)}\n</diagnosis>`,
    writeSection('suggestions', suggestions),
  ];
}

function describeTry(edits: readonly ModelEdit[], tried: Tried): string {
  const { untested, removed, effects } = tried.comparison;
  return [
    `<try>\n${JSON.stringify(edits).slice(0, MAX_EDITS_CHARS)}`,
    writeSection('still-loses', describeFailures(tried)),
    writeSection(
      'no-longer-tested',
      untested.flatMap(({ command, isNew }) => (isNew ? command : [])),
    ),
    writeSection('no-longer-done', [
      ...effects.dropped.map(({ summary }) => summary),
      ...removed.map(({ command }) => command),
    ]),
    '</try>',
  ].join('\n');
}

function applyEdits(skill: Skill, edits: readonly ModelEdit[]): { patch: string; reasons: Reason[] } {
  const before = toPlainFiles(skill.snapshot);
  const after = new Map(before);
  const read = (files: typeof before, path: string): string => {
    const file = files.get(path);
    return file ? decodeForPatch(path, file.bytes) : '';
  };
  const reasons = edits.map(({ path, find, replace, reason }): Reason => {
    const [file, text] = [after.get(path), read(after, path)];
    // The model saw every file with plain line ends.
    const native = (part: string): string => (text.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
    const found = find === '' ? Number(!file) : text.split(native(find)).length - 1;
    if (found !== 1) throw badPatch(`"find" matches ${found} places in ${path}.`, 'It must match exactly one.');
    after.set(path, {
      bytes: Buffer.from(text.replace(native(find), () => native(replace))),
      executable: file?.executable ?? false,
    });
    // An edit of what an earlier one wrote has no place in the original.
    const [lead = '', rest] = find === '' ? ['', ''] : read(before, path).split(native(find));
    const [old, now] = [find.split('\n'), replace.split('\n')];
    const kept = old.findIndex((line, at) => line !== now[at]);
    const line = lead.split('\n').length + (kept === -1 ? old.length - 1 : kept);
    return { text: reason, places: rest === undefined ? [] : [{ file: path, line }], stale: [] };
  });
  return { patch: diffFiles(before, after), reasons };
}
