import { isScrubbed } from '../../evidence/masks.ts';
import { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { importInstructions } from '../../skills/import.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Player } from '../players/player.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { MATCH_RECORD, type MatchOpened, type WholePlan } from '../record/match.ts';
import { readStatus } from '../results/attempts.ts';
import { type MatchResult, readMatch } from '../results/match.ts';
import { stillRunning } from './match-record.ts';
import type { MatchOptions } from './options.ts';
import type { Plan, Planner } from './plan.ts';
import { restoreProject } from './project.ts';

/** All that may differ from the first run. */
export type ResumeSettings = Pick<
  MatchOptions,
  'jobs' | 'maxTokens' | 'retries' | 'keep' | 'home' | 'signal' | 'onProgress'
>;

/** A way to play a plan. `players` stands in for this machine's agents. */
export interface Runner {
  players?: (options: MatchOptions) => Promise<Player[]>;
  play(plan: Plan): Promise<MatchResult>;
}

/** Runs the trials of a match that have no result: those that never ran or ended, and errors. */
export async function resumeMatch(
  prefix: string,
  settings: ResumeSettings,
  runner: Runner,
  planner: Planner,
): Promise<MatchResult> {
  const { match, opened, whole } = readResumable(prefix, settings.home);
  if (!match.resumable) {
    settings.onProgress?.({ type: 'notice', message: 'Every trial has a result, so nothing was run.' });
    return match;
  }
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  const options = { ...whole.options, ...given } as unknown as MatchOptions;
  const fixed = {
    players: await runner.players?.(options),
    project: restoreProject(opened.project),
    // A confirm plays the stored snapshot.
    imported: options.confirms ? undefined : await importInstructions(options.source, options),
  };
  const plan = await planner(options, fixed);
  if (plan.whole?.hash !== whole.hash) {
    throw new CrashtestError(
      'match-changed',
      `A skill, card or repository of match ${match.id} has changed since it ran.`,
      {
        next: 'Put it back as it was, or start a new match.',
      },
    );
  }
  return runner.play({ ...plan, resumes: match.id });
}

function readResumable(
  prefix: string,
  home: string | undefined,
): { match: MatchResult; opened: MatchOpened; whole: WholePlan } {
  const store = new Store(home);
  try {
    const { id, kind, state, imported, parent } = store.find(prefix);
    const refuse = (problem: string, next = 'Start a new match.'): CrashtestError =>
      new CrashtestError('not-resumable', problem, { next });
    const approveAgain = (repair: string | null): string =>
      `Approving it again resumes its rematch. \`crashtest show ${repair}\` gives that command.`;
    if (kind === 'repair') throw refuse(`${id} is a repair, not a match.`, approveAgain(id));
    if (kind !== 'match') {
      throw refuse(
        `${id} is a ${kind} record, not a match.`,
        kind === 'trial' && parent ? `Its match is ${parent}.` : 'See `crashtest list`.',
      );
    }
    if (imported)
      throw refuse(`Match ${id} was imported, and nothing from a bundle is ever run.`, 'Resume it where it began.');
    if (state === 'running') throw stillRunning(id);
    const { opened } = readStatus(readEvents(store, MATCH_RECORD, id));
    if (!opened?.whole) throw refuse(`Match ${id} is a round of a repair.`, approveAgain(parent));
    if (isScrubbed(JSON.stringify(opened.whole.options)))
      throw refuse(`A flag of match ${id} held a secret, which was not stored.`);
    const match = readMatch(store, id);
    if (opened.format < RECORD_FORMAT || match.trials.some(({ today }) => today)) {
      const next = `Start a new match. \`crashtest report ${id}\` judges this one by today's.`;
      throw refuse(`Match ${id} began under older rules, and a match never mixes two versions.`, next);
    }
    return { match, opened, whole: opened.whole };
  } finally {
    store.close();
  }
}
