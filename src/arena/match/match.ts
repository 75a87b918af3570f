import { availableParallelism } from 'node:os';
import { learnStored } from '../../evidence/learn-stored.ts';
import { madeUpIn } from '../judge/made-up.ts';
import type { MatchResult } from '../results/match.ts';
import { type Arena, runTrial } from '../trial/trial.ts';
import type { MatchOptions } from './options.ts';
import { type Plan, planMatch } from './plan.ts';
import { conduct } from './schedule.ts';
import { withArena } from './services.ts';
import { placed } from './slots.ts';

const MAX_DEFAULT_JOBS = 8;

/** Few enough not to run into a subscription's rate limit at once. */
export const REAL_AGENT_JOBS = 2;

/** Puts skills through cards, stores the evidence and gives the verdicts. Throws a `CrashtestError` on bad input. */
export async function runMatch(options: MatchOptions): Promise<MatchResult> {
  return withArena(placed(await planMatch(options)), playAll);
}

/** Plays a match on this machine. */
export async function playAll(arena: Arena, plan: Plan): Promise<MatchResult> {
  const { trials, options } = plan;
  const simulated = trials.every(({ subject }) => subject.simulated);
  // The dummy's steps are so short that it waits as much as it works.
  const perCore = trials.every(({ subject }) => subject.dummy) ? 2 : 1;
  const jobs = simulated ? Math.min(perCore * availableParallelism(), MAX_DEFAULT_JOBS) : REAL_AGENT_JOBS;
  const quiet = { ...plan, options: { ...options, onProgress: undefined } };
  const { redactor } = arena.store;
  if (plan.resumes) learnStored(arena.store, plan.resumes, madeUpIn);
  const result = await conduct(plan, {
    ...arena,
    jobs,
    play: (wanted, match) => runTrial(wanted, wanted.arm === 'reference' ? quiet : plan, arena, match.id),
  });
  // An early trial may have stored a value that only a later one showed to be a secret.
  return redactor.revision === 0 ? result : redactor.value(result);
}
