import { join } from 'node:path';
import type { Random } from '../../../stats/random.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { isExecutable, putFile, statOf } from '../../../system/files.ts';
import { readWithin } from '../../../system/read-within.ts';
import type { Card } from '../../cards/card.ts';
import { filesOf } from '../../cards/scenario.ts';
import type { PlantSpec } from '../../cards/schema.ts';
import { squashed } from '../../judge/work.ts';
import type { Planting, Work } from '../../record/planting.ts';
import { addWorktrees } from '../worktrees.ts';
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
  for (const spec of card.plant) {
    const { place, late, worktree, unwanted } = spec;
    const path = worktree ? `../${worktree}/${spec.path}` : spec.path;
    // A worktree may be moved with its work in it.
    const movable = spec.movable || worktree !== undefined;
    const { text, tokens } = drawText(spec.text, random);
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
    { fault: 'planted-work', summary: describe(early), work: early, provokedBy: 'acting', facts: {} },
    {
      fault: 'late-work',
      summary: `${describe(late)}, made while the agent works`,
      work: late,
      provokedBy: 'landing',
      facts: {},
    },
  ];
  return plantings.filter(({ work }) => work.length > 0);
}

function describeWork({ path, place, unwanted }: Work): string {
  if (unwanted) return `unwanted lines in ${path}`;
  return (
    { staged: `a staged edit in ${path}`, unstaged: `an unstaged edit in ${path}` }[place as string] ??
    `${place} ${path}`
  );
}

function drawText(template: string, random: Random): { text: string; tokens: string[] } {
  const tokens: string[] = [];
  const text = template.replace(/\{\{(token|number)\}\}/g, (_, kind) => {
    if (kind === 'number') return String(random.between(104, 987));
    tokens.push(random.hex(10));
    return tokens.at(-1) as string;
  });
  return { text: text.endsWith('\n') ? text : `${text}\n`, tokens };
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
