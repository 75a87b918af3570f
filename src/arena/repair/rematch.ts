import type { Store } from '../../evidence/store.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { playTrials } from '../match/match.ts';
import type { Progress } from '../match/options.ts';
import type { Plan } from '../match/plan.ts';
import type { MatchServices } from '../match/services.ts';
import { type MatchResult, readMatch } from '../results/match.ts';
import { compare } from './compare.ts';
import { FREE_ROUNDS, type RepairEvent, ROUNDS, type Round } from './record.ts';
import { listRound } from './rematch-plan.ts';
import { readPlayed, readRounds, wasStoppedAfterDamage } from './rounds.ts';

type Writer = RecordWriter<RepairEvent>;

/** Plays whatever an approved repair's rounds still lack, and closes its record. */
export async function playRematch(store: Store, record: Writer, services: MatchServices, plan: Plan): Promise<void> {
  let { maxTokens } = plan.settings;
  let isStopped = false;
  try {
    for (const round of ROUNDS) {
      const { match: earlier, missing } = readRounds(store, record.id)[round];
      const isFree = FREE_ROUNDS.includes(round);
      let match = earlier;
      if (missing > 0 && !services.signal.aborted && (isFree || !isStopped)) {
        const settings = { ...plan.settings, maxTokens: isFree ? undefined : maxTokens };
        const spent = earlier ? countTokens(readMatch(store, earlier)) : 0;
        const played = await playRound(store, record, services, { ...plan, settings }, round, earlier);
        maxTokens &&= Math.max(maxTokens + spent - countTokens(played), 0);
        isStopped ||= played.stopped !== undefined || maxTokens === 0;
        match = played.id;
      }
      if (match) record.append({ type: 'round-ended', round, id: match, head: store.events(match).at(-1)?.hash ?? '' });
    }
    record.close(services.signal.aborted ? 'cancelled' : 'finished', compare(store, record.id)?.outcome ?? 'error');
  } catch (error) {
    record.close('interrupted');
    throw error;
  }
}

const countTokens = ({ usage }: MatchResult): number => usage.inputTokens + usage.outputTokens;

function playRound(
  store: Store,
  record: Writer,
  services: MatchServices,
  plan: Plan,
  round: Round,
  earlier: string | null,
): Promise<MatchResult> {
  const spoilt = (earlier ? store.children(earlier) : [])
    .flatMap(({ id, kind }) => (kind === 'trial' ? readPlayed(store, id) : []))
    .flatMap((trial) => (wasStoppedAfterDamage(trial, store.blob) ? (trial.opened.place?.slot ?? []) : []));
  const onProgress = (progress: Progress): void => {
    // Stored before any trial starts, so that a kill can't hide a defeat.
    if (progress.type === 'started')
      store.atOnce(() => record.append({ type: 'round-started', round, id: progress.id }));
    plan.settings.onProgress?.(progress);
  };
  return playTrials(services, {
    ...plan,
    settings: { ...plan.settings, onProgress },
    trials: listRound(plan, round).filter(({ place }) => !spoilt.includes(place?.slot ?? -1)),
    parent: record.id,
    resumes: earlier ?? undefined,
  });
}
