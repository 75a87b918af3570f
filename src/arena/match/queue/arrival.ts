import type { Bundle } from '../../../evidence/bundle/format.ts';
import { canonicalJson } from '../../../evidence/canonical.ts';
import type { Store } from '../../../evidence/store.ts';
import type { RecordWriter } from '../../../evidence/writer.ts';
import type { MatchEvent, TrialEvent } from '../../record/events.ts';
import type { TrialSpec } from '../../trial/spec.ts';
import type { Job } from './job.ts';

/** Stores a verified bundle's trial, if it is the one that the job asked for and nothing else. Gives its id. */
export function admit(
  store: Store,
  match: RecordWriter<MatchEvent>,
  bundle: Bundle,
  job: Job,
  wanted: TrialSpec,
): string {
  const [parent, trial, ...others] = bundle.records;
  const opened = trial?.events[0]?.body as TrialEvent | undefined;
  const alone = parent?.id === match.id && trial?.kind === 'trial' && trial.state === 'finished' && others.length === 0;
  if (!alone || opened?.type !== 'trial-opened')
    throw new Error('Its bundle does not hold one finished trial of this match.');
  const { skill, card, agent, seed, arm, place, simulated, waivers } = opened;
  const got = [skill?.hash, card.hash, agent.name, seed, arm, place, simulated, waivers.map(({ check }) => check)];
  const { name, simulated: scripted } = wanted.player;
  const checks = job.waivers.map(({ check }) => check);
  const asked = [wanted.skill?.snapshot.hash, job.card.hash, name, job.seed, job.arm, job.place, scripted, checks];
  if (canonicalJson(got) !== canonicalJson(asked))
    throw new Error('Its bundle holds another trial than the one that was asked for.');
  store.atOnce(() => {
    match.append({ type: 'trial-arrived', trial: trial.id, head: trial.events.at(-1)?.hash ?? '' });
    store.import([bundle]);
  });
  return trial.id;
}
