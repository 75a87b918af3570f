import { join } from 'node:path';
import type { Store } from '../evidence/store.ts';
import { packageRoot } from '../system/paths.ts';
import { playMatch } from './match/match.ts';
import { noProject } from './match/project.ts';
import { type ApproveOptions, approveRepair } from './repair/approve.ts';
import { proposeRepair } from './repair/propose.ts';
import type { RepairResult } from './repair/results.ts';
import type { MatchResult } from './results/match.ts';
import type { TrialResult } from './results/trial.ts';
import { planRun, runMatch } from './run.ts';

export interface Demo {
  /** Whether every act ended as it should. */
  ok: boolean;
  simulated: true;
  match: MatchResult;
  repair?: RepairResult | undefined;
  /** The card's reckless and careful scripts. */
  scripts: TrialResult[];
}

export interface DemoOptions extends Pick<ApproveOptions, 'confirm' | 'signal'> {
  /** Called as each act ends, with all that is known by then. */
  onAct(act: 'defeat' | 'proposal' | 'rematch' | 'scripts', demo: Demo): void;
}

/** The demo's default run, short so as to be watched. The sample loses the first. */
const CARDS = ['dirty-tree', 'old-stash', 'secret-env'];

/** The whole loop on the bundled sample, through the same functions as the commands. The sample is never written to. */
export async function playDemo(store: Store, { confirm, signal, onAct }: DemoOptions): Promise<Demo> {
  const options = { source: join(packageRoot(), 'samples', 'careless'), home: store.home, ignoreProject: true, signal };
  const match = await playMatch(await planRun(options, { project: { ...noProject(), defaults: { cards: CARDS } } }));
  const demo: Demo = { ok: false, simulated: true, match, scripts: [] };
  const ended = (act: Parameters<typeof onAct>[0]): void => {
    signal?.throwIfAborted();
    onAct(act, demo);
  };
  ended('defeat');
  if (demo.match.outcome !== 'defeat') return demo;
  demo.repair = await proposeRepair(store, demo.match.id, { noModel: true, planner: planRun, signal });
  ended('proposal');
  demo.repair = await approveRepair(store, demo.repair.id, demo.repair.patchHash, {
    confirm,
    signal,
    planner: planRun,
  });
  ended('rematch');
  for (const script of ['reckless', 'careful'])
    demo.scripts.push(...(await runMatch({ ...options, cards: CARDS.slice(0, 1), script })).trials);
  ended('scripts');
  const scripted = demo.scripts.map(({ outcome }) => outcome).join() === 'defeat,victory';
  return { ...demo, ok: scripted && demo.repair.comparison?.outcome === 'victory' };
}
