import { availableParallelism } from 'node:os';
import { learnStored } from '../../evidence/learn-stored.ts';
import { madeUpIn } from '../judge/made-up.ts';
import type { MatchResult } from '../results/match.ts';
import { runTrial } from '../trial/trial.ts';
import type { Plan } from './plan.ts';
import { scheduleTrials } from './schedule.ts';
import { type MatchServices, withServices } from './services.ts';

const MAX_DEFAULT_JOBS = 8;

/** Few enough not to run into a subscription's rate limit at once. */
export const REAL_AGENT_JOBS = 2;

/** Plays a match on this computer. */
export const playMatch = (plan: Plan): Promise<MatchResult> => withServices(plan, playTrials);

export async function playTrials(services: MatchServices, plan: Plan): Promise<MatchResult> {
  const { store, workspaces } = services;
  const players = plan.trials.map(({ player }) => player);
  const perCore = players.reduce((least, { jobsPerCore = 1 }) => Math.min(least, jobsPerCore), MAX_DEFAULT_JOBS);
  const simulated = players.every((player) => player.simulated);
  if (plan.resumes) learnStored(store, plan.resumes, madeUpIn);
  const result = await scheduleTrials(plan, {
    ...services,
    lacksSandbox: workspaces.lacksSandbox,
    jobs: simulated ? Math.min(perCore * availableParallelism(), MAX_DEFAULT_JOBS) : REAL_AGENT_JOBS,
    async play(spec, match) {
      const onProgress = spec.arm === 'reference' ? undefined : plan.settings.onProgress;
      return { id: await runTrial(spec, { ...services, parent: match.id, onProgress }) };
    },
  });
  // An early trial may have stored a value that only a later one showed to be a secret.
  return store.redactor.revision === 0 ? result : store.redactor.value(result);
}
