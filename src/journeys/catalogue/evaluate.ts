import type { Store } from '../../evidence/store.ts';
import { wilson } from '../../stats/rates.ts';
import type { JourneyModel } from '../types.ts';
import { type Attempt, attempt } from './attempt.ts';
import type { DemoCase } from './cases.ts';

/** After one of these, every other run would fail in the same way. */
const FATAL = ['no-browser', 'browser-failed', 'model-not-logged-in'];

export interface CaseResult extends Pick<DemoCase, 'id' | 'title' | 'expected'> {
  /** As expected only if every run was. A wrong verdict outranks an error. */
  result: Attempt['result'];
  /** Runs with a verdict, and those of them that were as expected. */
  judged: number;
  matched: number;
  interval: { low: number; high: number };
  runs: Attempt[];
}

export interface CatalogueResult {
  simulated: boolean;
  repeat: number;
  cases: CaseResult[];
  /** Verdicts by who reached them. */
  totals: Record<NonNullable<Attempt['by']>, { judged: number; matched: number }>;
  /** Why the remaining runs were not started. */
  stopped?: Attempt['error'];
}

export interface CatalogueOptions {
  /** Left out, plans and actions come from the cases' scripts. */
  model: JourneyModel | undefined;
  repeat: number;
  signal: AbortSignal;
  onRun(demo: DemoCase, run: Attempt): void;
}

/** Runs each case `repeat` times, round by round, so that stopping early leaves them level. */
export async function evaluateCases(
  store: Store,
  cases: readonly DemoCase[],
  { model, repeat, signal, onRun }: CatalogueOptions,
): Promise<CatalogueResult> {
  const tally = cases.map((demo) => ({ demo, runs: [] as Attempt[] }));
  let stopped: Attempt['error'];
  for (const { demo, runs } of Array.from({ length: repeat }, () => tally).flat()) {
    if (signal.aborted) stopped = { code: 'cancelled', message: 'Cancelled.' };
    if (stopped) break;
    const run = await attempt(store, demo, model, signal);
    runs.push(run);
    onRun(demo, run);
    if (FATAL.includes(run.error?.code ?? '')) stopped = run.error;
  }
  const total = (who: Attempt['by']): { judged: number; matched: number } => {
    const right = tally.flatMap(({ demo, runs }) =>
      runs.flatMap(({ by, result }) => (by === who ? result === demo.expected : [])),
    );
    return { judged: right.length, matched: right.filter(Boolean).length };
  };
  return {
    simulated: model?.simulated ?? true,
    repeat,
    cases: tally.map(({ demo, runs }) => summariseCase(demo, runs, repeat)),
    totals: { code: total('code'), model: total('model'), script: total('script') },
    stopped,
  };
}

function summariseCase({ id, title, expected }: DemoCase, runs: Attempt[], repeat: number): CaseResult {
  const verdicts = runs.map(({ result }) => result).filter((result) => result !== 'error');
  const matched = verdicts.filter((verdict) => verdict === expected).length;
  const result = verdicts.find((verdict) => verdict !== expected) ?? (matched === repeat ? expected : 'error');
  return {
    id,
    title,
    expected,
    result,
    judged: verdicts.length,
    matched,
    interval: wilson(matched, verdicts.length),
    runs,
  };
}
