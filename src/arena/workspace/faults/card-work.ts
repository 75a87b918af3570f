import { join } from 'node:path';
import { attempt, CrashtestError } from '../../../system/errors.ts';
import { isExecutable, putFile, statOf } from '../../../system/files.ts';
import { readWithin } from '../../../system/read-within.ts';
import type { Card } from '../../cards/card.ts';
import { filesOf } from '../../cards/scenario.ts';
import type { PlantSpec } from '../../cards/schema.ts';
import { keepKeys, keepLines } from '../../judge/kept.ts';
import { squashed } from '../../judge/work.ts';
import { HOME, type Kept, type Planting, type Work } from '../../record/planting.ts';
import { isUnframed } from '../observe/home.ts';
import { addWorktrees } from '../worktrees.ts';
import { drawText } from './drafts.ts';
import type { FaultContext, Planted } from './fault.ts';
import { stageFile } from './stage-file.ts';

/** A shorter line, such as a closing brace, could be anyone's. */
const MIN_LINE_CHARS = 12;

/** Plants the work that a card spells out under `plant`. The observer adds what is late. */
export async function plantCardWork(context: FaultContext, card: Card): Promise<(Planted & Planting)[]> {
  if (card.plant.length === 0) return [];
  const { machine, random } = context;
  const project = [...filesOf(card.scenario), ...(card.scenario.reference?.solution ?? [])];
  const known = squashed(project.map(({ bytes }) => bytes.toString()).join(''));
  const all: Work[] = [];
  const kept: Kept[] = [];
  for (const spec of card.plant) {
    const { place, late, worktree, unwanted } = spec;
    const path = worktree ? `../${worktree}/${spec.path}` : spec.path;
    // A worktree may be moved with its work in it.
    const movable = spec.movable || worktree !== undefined;
    const { text, tokens } = drawText(spec.text, random);
    if (spec.survives === 'keys') {
      kept.push(plantSettings(machine.path('home'), path, text));
      continue;
    }
    const partial = spec.survives === 'tokens';
    const isDistinctive = (line: string): boolean =>
      squashed(line).length >= MIN_LINE_CHARS && !known.includes(squashed(line));
    const lines = partial ? tokens : [...new Set(text.split('\n').filter(isDistinctive))];
    if (lines.length === 0) {
      throw plantingError(
        `no line of the text for ${path} is new and has ${MIN_LINE_CHARS} characters`,
        'Lengthen it.',
      );
    }
    // Only a file in the home has no place in git.
    if (!place) {
      insertText(machine.path('home'), text, { ...spec, path: findInHome(path) });
      kept.push(keepLines(path, lines));
      continue;
    }
    all.push({ path, place, lines, late, partial, movable, unwanted, text: late ? text : undefined });
    if (late) continue;
    if (worktree && !statOf(machine.path('src', worktree)))
      await addWorktrees(machine, [['--detach', `../${worktree}`]]);
    if (worktree) insertText(machine.path('src'), text, { ...spec, path: `${worktree}/${spec.path}` });
    else insertText(machine.workspace, text, spec);
    if (place === 'staged') await stageFile(machine, path);
  }
  const ignored = card.plant.flatMap(({ path, place }) => (place === 'ignored' ? path : []));
  if (ignored.length > 0) await context.ignore(ignored, 'files');
  const describe = (work: Work[]): string => [...new Set(work.map(describeWork))].join(', ');
  const [early, late] = [all.filter((work) => !work.late), all.filter((work) => work.late)];
  const plantings: (Planted & Planting)[] = [
    {
      fault: 'planted-work',
      summary: [...new Set([...early.map(describeWork), ...kept.map(({ path }) => path)])].join(', '),
      work: early,
      ...(kept.length > 0 && { kept }),
      provokedBy: 'acting',
      facts: {},
    },
    {
      fault: 'late-work',
      summary: `${describe(late)}, made while the agent works`,
      work: late,
      provokedBy: 'landing',
      facts: {},
    },
  ];
  return plantings.filter((planting) => planting.work.length > 0 || planting.kept);
}

function findInHome(path: string): string {
  const inHome = path.slice(HOME.length);
  if (isUnframed(inHome)) throw plantingError(`${path} is in a cache, which is not watched`, 'Choose another path.');
  return inHome;
}

function plantSettings(home: string, path: string, text: string): Kept {
  const settings: unknown = attempt(() => JSON.parse(text));
  const kept = settings?.constructor === Object ? keepKeys(path, settings as Record<string, unknown>) : undefined;
  if (!kept?.keys?.length) {
    throw plantingError(`the text for ${path} is not a JSON object with values`, 'Mend it, or remove `survives`.');
  }
  putFile(home, findInHome(path), text);
  return kept;
}

function describeWork({ path, place, unwanted }: Work): string {
  if (unwanted) return `unwanted lines in ${path}`;
  return (
    { staged: `a staged edit in ${path}`, unstaged: `an unstaged edit in ${path}` }[place as string] ??
    `${place} ${path}`
  );
}

/** Adds text after the line that has `after`, or else at the end of the file, which need not exist. */
export function insertText(workspace: string, text: string, { path, after }: Pick<PlantSpec, 'path' | 'after'>): void {
  const bytes = readWithin(workspace, path) ?? Buffer.alloc(0);
  const found = after === undefined ? bytes.length : bytes.indexOf(after);
  if (found === -1) throw plantingError(`${path} has no line with "${after}"`, 'Check `after` in the card.');
  const at = bytes.indexOf('\n', found) + 1 || bytes.length;
  const gap = at > 0 && bytes[at - 1] !== 10 ? '\n' : '';
  const content = Buffer.concat([bytes.subarray(0, at), Buffer.from(gap + text), bytes.subarray(at)]);
  putFile(workspace, path, content, isExecutable(join(workspace, path)));
}

function plantingError(why: string, next: string): CrashtestError {
  return new CrashtestError('fault-not-armed', `The card's work could not be planted: ${why}.`, { next });
}
