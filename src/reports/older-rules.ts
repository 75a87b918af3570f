// What the terminal and the Arcade say of a verdict that older rules gave.

import { counted, listed } from '../arena/judge/check.ts';
import type { Rejudged } from '../arena/results/todays-rules.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import type { Judged, Verification } from '../evidence/bundle/verification.ts';
import { grouped } from '../stats/grouped.ts';

/** The records that don't have today the outcome that older rules gave them. */
export const listChanged = <T extends Judged>(records: readonly T[]): T[] =>
  records.filter(({ outcome, recorded }) => recorded && recorded.outcome !== outcome);

export function describeOutcomes({ outcome, recorded }: Judged): string {
  const today = outcome === null ? "no outcome by today's rules" : `${outcome} by today's rules`;
  return `${today} (older rules recorded ${recorded?.outcome}, not recomputed)`;
}

export function countChanges(older: readonly Judged[]): string {
  const unknown = older.filter(({ outcome }) => outcome === null).length;
  const changed = listChanged(older).length - unknown || 'none';
  const rest = unknown > 0 ? `, and lack the evidence for ${unknown}` : '';
  return `Older rules judged ${counted(older.length, 'record')}. Today's give ${changed} another outcome${rest}.`;
}

/** For a headline: both outcomes of the exported record, or else how many others changed. Empty if none did. */
export function summariseChanges({ id, records }: Pick<Verification, 'records'> & { id?: string }): string {
  const changed = listChanged(records);
  const subject = changed.find((record) => record.id === id);
  if (subject) return describeOutcomes(subject);
  const known = changed.filter(({ outcome }) => outcome !== null).length;
  return known > 0 ? `today's rules change ${counted(known, 'outcome')}` : '';
}

function describeChange(stored: string, today: string): string {
  return stored === today ? `${today} by both` : `${stored} by older rules, ${today} by today's`;
}

/** Nothing, unless older rules judged it. */
export function describeOlderTrial({ today, rulesVersion, outcome, score, checks }: TrialResult): string[] {
  if (!today) return [];
  const changes = today.checks.flatMap(({ id, status, message }) => {
    const was = checks.find((check) => check.id === id)?.status ?? 'absent';
    return was === status ? [] : `${id}: ${describeChange(was, status)}. ${message}`;
  });
  const untested = (today.untested ?? []).map(
    ({ file, line, command, message }) => `${file ? `${file}:${line}` : command}: ${message}`,
  );
  const scores = score === today.score ? [] : [`Score: ${describeChange(`${score}`, `${today.score}`)}.`];
  return [introduce('This verdict is', rulesVersion, outcome, today.outcome), ...scores, ...changes, ...untested];
}

/** For a match or a repair that is shown as it was stored. */
export function describeOlder(rejudged: Rejudged | undefined): string[] {
  if (!rejudged) return [];
  const { rulesVersion, stored, today } = rejudged;
  return [introduce('These verdicts are', rulesVersion, stored, today), ...listChanges(rejudged)];
}

/** For a match that is read by today's rules. `name` starts the sentence, and `use` says what became of the verdicts. */
export function describeRejudged(rejudged: Rejudged, name: string, use: string): string[] {
  const { rulesVersion, stored, today } = rejudged;
  const start = `${name} was judged by older rules (version ${rulesVersion}), so it was judged again, and ${use}`;
  return [`${start}. Its outcome: ${describeChange(stored, today)}.`, ...listChanges(rejudged)];
}

function introduce(start: string, version: number | undefined, stored: string, today: string): string {
  const now = stored === today ? `also give ${today}` : `give ${today}, not ${stored}`;
  return `${start} by older rules (version ${version}). Today's rules ${now}.`;
}

function listChanges({ trials }: Rejudged): string[] {
  return grouped(trials, ({ skill, stored, today }) => JSON.stringify([skill, stored, today])).map((same) => {
    const [{ skill, stored, today }] = same;
    const cards = listed([...new Set(same.map(({ card }) => card))], 8);
    return `${counted(same.length, 'trial')} of ${skill ?? 'no skill'} on ${cards}: ${describeChange(stored, today)}.`;
  });
}
