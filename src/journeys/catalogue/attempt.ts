import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { planWithModel } from '../plan/planner.ts';
import { approvePlan, proposePlan } from '../plan/propose.ts';
import type { Finding, Verdict } from '../record.ts';
import { startRun } from '../run/run.ts';
import { startShop } from '../shop/server.ts';
import type { JourneyModel, RunResult } from '../types.ts';
import { type DemoCase, scriptedPlan } from './cases.ts';

/** One run of one case. */
export interface Attempt {
  /** The run's record. There is none if planning failed. */
  id?: string;
  result: Verdict | 'error';
  /** Who reached the verdict. `script` is a canned answer, which measures nothing. */
  by?: 'code' | 'model' | 'script';
  severity?: Finding['severity'] | undefined;
  error?: { code: string; message: string } | undefined;
  actions: number;
  tokens: number;
  seconds: number;
}

/** Runs a case against a shop of its own: live with `model`, and otherwise from its script. */
export async function attempt(
  store: Store,
  demo: DemoCase,
  model: JourneyModel | undefined,
  signal: AbortSignal,
): Promise<Attempt> {
  const began = Date.now();
  const seconds = (): number => (Date.now() - began) / 1000;
  const shop = await startShop(demo.mode);
  try {
    const local = { allowLocal: true, signal };
    const { id, planHash } = model
      ? await planWithModel(store, { url: shop.url, story: demo.story, criterion: demo.criterion }, { ...local, model })
      : proposePlan(store, scriptedPlan(demo, shop.url), local);
    // No person reads these plans, and they can reach only our own shop.
    approvePlan(store, id, planHash, 'demo');
    const run = await startRun(store, id, { ...local, model: model ?? cannedModel(demo) }).finished;
    const tokens = Object.values(run.tokens).reduce((sum, { total }) => sum + total, 0);
    return { id: run.id, ...readVerdict(store, run), actions: run.actions.length, tokens, seconds: seconds() };
  } catch (error) {
    if (!(error instanceof CrashtestError)) throw error;
    const { code, message } = error;
    return { result: 'error', error: { code, message }, actions: 0, tokens: 0, seconds: seconds() };
  } finally {
    await shop.close();
  }
}

function readVerdict(store: Store, run: RunResult): Pick<Attempt, 'result' | 'by' | 'severity' | 'error'> {
  const { evaluation, actions, simulated } = run;
  if (!evaluation) return { result: 'error', error: run.error };
  const cited = [...evaluation.evidence, ...(evaluation.finding?.evidenceReferences ?? [])];
  const shown = (id: string): boolean =>
    actions.some((action) => action.id === id && store.blob(action.screenshot)?.length);
  if (cited.length === 0 || !cited.every(shown)) {
    return { result: 'error', error: { code: 'uncited', message: 'The verdict cites no screenshot of this run.' } };
  }
  const by = evaluation.by === 'model' && simulated ? 'script' : evaluation.by;
  return { result: evaluation.status, by, severity: evaluation.finding?.severity };
}

/** Stands in for the evaluator, in a case that code can't judge. Every other case runs with no model at all. */
function cannedModel({ canned }: DemoCase): JourneyModel | undefined {
  if (!canned) return undefined;
  return {
    simulated: true,
    async ask({ schema, open = [] }) {
      const checkpoints = open.map(({ stepId, evidence }) => ({ stepId, ...canned, evidence: [evidence] }));
      return {
        value: schema.parse({ summary: canned.reason, checkpoints, finding: null }),
        via: 'script',
        model: undefined,
        usage: undefined,
      };
    },
  };
}
