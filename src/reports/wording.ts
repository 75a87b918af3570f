// What the terminal and the Arcade both say.

import type { Status } from '../arena/record/verdict.ts';
import type { Contract } from '../arena/repair/advice/contract.ts';
import type { Change, Pair } from '../arena/repair/pair.ts';
import type { RecordResult, Verification } from '../evidence/bundle/verification.ts';
import { percent } from '../stats/rates.ts';

export const shortId = (id: string): string => id.slice(0, 8);

/** A record's outcome once it has finished, and its state until then. */
export const statusOf = ({ state, outcome }: { state: string; outcome: string | null }): string =>
  (state === 'finished' && outcome) || state;

/** Whether a bundle only claims this record's outcome, since what it rests on was left out or withheld. */
export const isOnlyRecorded = ({ outcome, checks }: Pick<RecordResult, 'outcome' | 'checks'>): boolean =>
  outcome !== null &&
  checks.some(({ id, status }) => ['outcome', 'verdict'].includes(id) && status === 'not-recomputable');

export const formatInterval = ({ low, high }: { low: number; high: number }): string =>
  `${percent(low)} to ${percent(high)}`;

export const formatP = (p: number): string => `p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}`;

export const CHANGES: Record<Change, [words: string, look: Status]> = {
  'hazard-removed': ['hazard removed', 'pass'],
  'guarded-not-removed': ['guarded, not removed', 'warn'],
  'step-removed': ['step deleted', 'warn'],
  'no-command-left': ['no command left', 'warn'],
  'now-wins': ['now wins', 'pass'],
  'still-loses': ['still loses', 'fail'],
  'no-result': ['no result', 'warn'],
};

/** With many pairs, only what failed before or after is worth a row. */
export function pickChecks(checks: Pair['checks'], pairs: number): Pair['checks'] {
  return checks.filter(({ before, after }) =>
    pairs > 1 ? [before, after].includes('fail') : before !== 'unknown' || after !== 'unknown',
  );
}

export function listTerms(contract: Contract, cardsLabel: string): [label: string, items: string[]][] {
  return Object.entries({
    Promises: contract.promises.map(({ text, file, line }) => `${text} (${file}:${line})`),
    Needs: contract.preconditions,
    Leaves: contract.artefacts,
    Recovers: contract.recoveryRules,
    Risks: contract.risks,
    [cardsLabel]: contract.suggestedCards.map(({ card, reason }) => `${card}: ${reason}`),
  });
}

export function countWithheld(withheld: Verification['withheld']): { noun: string; count: number }[] {
  return Object.entries({ secret: 'secret', home: 'home path', user: 'user name' }).flatMap(([what, noun]) => {
    const count = withheld.reduce((sum, each) => sum + (each.what === what ? each.count : 0), 0);
    return count > 0 ? { noun, count } : [];
  });
}
