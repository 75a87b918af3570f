import { learnStored } from '../../evidence/learn-stored.ts';
import type { Store } from '../../evidence/store.ts';
import { isCalled } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { listed } from '../judge/check.ts';
import { madeUpIn } from '../judge/made-up.ts';
import { stillRunning } from '../match/match-record.ts';
import type { MatchOptions } from '../match/options.ts';
import { readOpening, readWholeMatch } from '../results/shards.ts';
import { rejudgeRecords } from '../results/todays-rules.ts';
import type { TrialResult } from '../results/trial.ts';
import { chooseExposures, type Exposure } from './exposed.ts';

export interface FirstMatch {
  id: string;
  source: string;
  /** For each skill that did damage. */
  skills: [Exposure, ...Exposure[]][];
  /** What is left out. */
  notices: string[];
}

const RUN_DUMMY = 'Run the skill with no --agent, and confirm that match.';

function readDummyTrials(store: Store, prefix: string): { id: string; source: string; trials: TrialResult[] } {
  const named = store.find(prefix);
  const { id, kind, imported, state } = named.kind === 'trial' && named.parent ? store.find(named.parent) : named;
  if (kind !== 'match') {
    const next = 'Name a match of the dummy that `crashtest list` shows.';
    throw new CrashtestError('not-a-match', `Record ${id} is of the kind ${kind}, not a match.`, { next });
  }
  if (imported) {
    const problem = `Match ${id} was imported, and nothing from a bundle is ever run.`;
    throw new CrashtestError('imported-match', problem, { next: 'Run the skill here, and confirm that match.' });
  }
  if (state === 'running') throw stillRunning(id);
  const match = readWholeMatch(rejudgeRecords(store), id);
  const refuse = (problem: string, next = RUN_DUMMY): CrashtestError =>
    new CrashtestError('not-the-dummy', `Match ${id} ${problem}.`, { next });
  if (match.confirms) {
    const resume = match.resumable ? `, or go on with this one: crashtest run --resume ${id}` : '.';
    throw refuse('is itself a confirm', `Name the dummy's match, ${match.confirms}${resume}`);
  }
  if (!readOpening(store, id)?.whole) throw refuse('is a round of a repair');
  const trials = match.trials.filter(({ arm, agent }) => arm === 'skill' && agent === 'dummy');
  if (trials.length === 0) throw refuse('has no trial that the dummy played');
  learnStored(store, id, madeUpIn);
  // A trial's id stands for its skill, on every card.
  const path = trials.find((trial) => trial.id === named.id)?.skillPath;
  return { id, source: match.source, trials: trials.filter(({ skillPath }) => (path ?? skillPath) === skillPath) };
}

function keepNamed(
  trials: TrialResult[],
  noun: 'skill' | 'card',
  names: readonly string[] | undefined,
  answers: (trial: TrialResult, name: string) => boolean,
): TrialResult[] {
  const unknown = names?.find((name) => !trials.some((trial) => answers(trial, name)));
  if (unknown === undefined) return trials.filter((trial) => !names?.length || names.some((n) => answers(trial, n)));
  throw new CrashtestError(`unknown-${noun}`, `The dummy played no ${noun} named "${unknown}" in that match.`, {
    next: `Choose from: ${listed([...new Set(trials.map((trial) => trial[noun] ?? ''))], 20)}.`,
  });
}

/** What there is to confirm in the dummy's match, by today's rules. Throws if there is nothing. */
export function readFirstMatch(store: Store, prefix: string, { skills, cards }: MatchOptions): FirstMatch {
  const { id, source, trials } = readDummyTrials(store, prefix);
  const ofSkills = keepNamed(
    trials,
    'skill',
    skills,
    ({ skill, skillKind, skillPath }, name) =>
      name === skillPath || isCalled({ name: skill ?? '', kind: skillKind }, name),
  );
  const named = keepNamed(ofSkills, 'card', cards, ({ card }, name) => card === name);
  const chosen = grouped(named, ({ skillPath }) => skillPath).map((same) =>
    chooseExposures(rejudgeRecords(store), same),
  );
  const notices = chosen.flatMap((each) => each.notices);
  const exposed = chosen.flatMap(({ exposures: [first, ...rest] }): FirstMatch['skills'] =>
    first ? [[first, ...rest]] : [],
  );
  if (exposed.length > 0) return { id, source, skills: exposed, notices };
  const problem = [`The dummy did no damage in match ${id} that a line is blamed for.`, ...notices.slice(0, 5)];
  throw new CrashtestError('nothing-to-confirm', problem.join(' '), {
    next: 'To see what a model does with it anyway, use `crashtest run` with --agent.',
  });
}
