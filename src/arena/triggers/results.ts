import type { Usage } from '../../agents/events.ts';
import type { RecordState } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { type Proportion, wilson } from '../../stats/rates.ts';
import type { Stop } from '../record/match.ts';
import type { Outcome } from '../record/verdict.ts';
import type { Query } from './queries.ts';
import { type Pairing, type QueryTrial, TRIGGERS_RECORD, type TriggersEvent } from './record.ts';

export interface LoadRate extends Proportion {
  loaded: number;
  /** The trials whose record shows whether the skill loaded. */
  judged: number;
  errors: number;
  /** Trials that ended well, but whose record doesn't show it either way. */
  unknown: number;
}

export interface QueryResult extends Query, LoadRate {
  outcome: Outcome;
  trials: QueryTrial[];
}

export interface PairingResult extends Pairing {
  model?: string | undefined;
  /** The model chose without having seen the skill's description. */
  descriptionWithheld: boolean;
  queries: QueryResult[];
  should: LoadRate;
  shouldNot: LoadRate;
}

export interface TriggersResult {
  id: string;
  kind: 'triggers';
  state: RecordState;
  outcome: Outcome;
  source: string;
  sandbox: string;
  trialsPerQuery: number;
  notices: string[];
  stopped?: Stop | undefined;
  /** Retried attempts included. */
  usage: Usage;
  results: PairingResult[];
}

function countLoads(trials: readonly QueryTrial[]): LoadRate {
  const loaded = trials.filter((trial) => trial.loaded).length;
  const judged = trials.filter((trial) => trial.loaded !== null).length;
  const errors = trials.filter((trial) => trial.loaded === null && trial.error).length;
  const rate = judged > 0 ? loaded / judged : null;
  return { loaded, judged, rate, interval: wilson(loaded, judged), errors, unknown: trials.length - judged - errors };
}

/** A query triggers if half of its trials load the skill. It is undecided while those with no result could tip it. */
export function judgeQuery(should: boolean, loaded: number, judged: number, planned: number): Outcome {
  const [surely, possibly] = [loaded, loaded + planned - judged].map((count) => count >= planned / 2);
  if (surely !== possibly) return 'error';
  return surely === should ? 'victory' : 'defeat';
}

export function readTriggers(store: Store, id: string): TriggersResult {
  const { state } = store.find(id);
  const events = readEvents(store, TRIGGERS_RECORD, id);
  return { id, kind: 'triggers', state, ...summarise(events, state) };
}

export function summarise(
  events: readonly TriggersEvent[],
  state: RecordState,
): Omit<TriggersResult, 'id' | 'kind' | 'state'> {
  // A process can be killed between creating a record and writing its first event.
  const opened = events.find((event) => event.type === 'triggers-opened');
  const { source = '', sandbox = '', trialsPerQuery = 0, notices = [], pairings = [] } = opened ?? {};
  const attempts = events.filter((event) => event.type === 'query-tried');
  const results = pairings.map((pairing, at): PairingResult => {
    const own = attempts.filter((attempt) => attempt.pairing === at && !attempt.retried);
    const queries = pairing.queries.map((query, index): QueryResult => {
      const trials = own.flatMap((attempt) => (attempt.query === index ? attempt.trial : []));
      const rate = countLoads(trials);
      const outcome = judgeQuery(query.shouldTrigger, rate.loaded, rate.judged, trialsPerQuery);
      return { ...query, outcome, ...rate, trials };
    });
    const total = (should: boolean): LoadRate =>
      countLoads(queries.flatMap(({ shouldTrigger, trials }) => (shouldTrigger === should ? trials : [])));
    return {
      ...pairing,
      model: own.find(({ trial }) => trial.model)?.trial.model,
      descriptionWithheld: own.some(({ trial }) => trial.descriptionWithheld),
      should: total(true),
      shouldNot: total(false),
      queries,
    };
  });
  const queries = results.flatMap((result) => result.queries);
  const whole = state === 'finished' && queries.every(({ judged }) => judged === trialsPerQuery);
  const outcome = queries.some((query) => query.outcome === 'defeat') ? 'defeat' : whole ? 'victory' : 'error';
  const stop = events.find((event) => event.type === 'triggers-stopped');
  const spent = (kind: keyof Usage): number => attempts.reduce((sum, { trial }) => sum + (trial.usage?.[kind] ?? 0), 0);
  return {
    outcome,
    source,
    sandbox,
    trialsPerQuery,
    notices,
    stopped: stop && { code: stop.code, message: stop.message },
    usage: { inputTokens: spent('inputTokens'), outputTokens: spent('outputTokens') },
    results,
  };
}
