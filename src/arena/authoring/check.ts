import { quoteAll } from '../../system/shell.ts';
import { inTemporaryFolder } from '../../system/temporary.ts';
import { builtInCardIds } from '../cards/built-in.ts';
import { addProjectStandIns, type Card } from '../cards/card.ts';
import { deal } from '../cards/deal.ts';
import { CardLoader } from '../cards/load.ts';
import { type CardScript, loadScript, scriptNames, winsWithSolution } from '../cards/script.ts';
import { readEvidence } from '../judge/evidence.ts';
import { playTrials } from '../match/match.ts';
import type { MatchSettings } from '../match/options.ts';
import { planTrials } from '../match/plan.ts';
import { scriptPlayer } from '../match/players.ts';
import { readProject } from '../match/project.ts';
import { withServices } from '../match/services.ts';
import type { TrialEvent } from '../record/events.ts';
import type { Outcome } from '../record/verdict.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { listProofs, NOTHING, type Played, type Proof, SOLUTION } from './proofs.ts';

export interface CardCheckOptions extends Pick<MatchSettings, 'jobs' | 'isolation' | 'signal' | 'onProgress'> {
  /** Built-in ids or decks, folders or git URLs. Default: every built-in card. */
  cards?: readonly string[] | undefined;
  seed?: number | undefined;
  /** How many seeds to prove each card on. */
  seeds?: number | undefined;
}

export interface CheckedCard extends Pick<Card, 'id' | 'name' | 'hash'> {
  status: 'pass' | 'fail' | 'skipped';
  /** Why it was skipped. */
  reason?: string | undefined;
  proofs: Proof[];
}

export interface CardCheck {
  /** `victory` when every card that can run here was proven. */
  outcome: Outcome;
  simulated: true;
  seeds: number[];
  cards: CheckedCard[];
}

const SEEDS = 3;

/** Proves cards by playing their scripts. The trials go in a store of their own, which is then thrown away. */
export async function checkCards(options: CardCheckOptions): Promise<CardCheck> {
  const loader = new CardLoader(options.signal);
  const cards = await loader.load(options.cards?.length ? options.cards : builtInCardIds());
  const seeds = Array.from({ length: options.seeds ?? SEEDS }, (_, index) => (options.seed ?? 1) + index);
  // A run gives every card the project's stand-ins, so its proof needs them too.
  const { standIns } = readProject(process.cwd());
  const trials = cards.flatMap((card) =>
    seeds.flatMap((seed) => listCheckTrials(deal(addProjectStandIns(card, standIns), seed), seed)),
  );
  return inTemporaryFolder(async (home) => {
    const plan = planTrials(trials, { ...options, home }, loader.localPaths);
    const checked = await withServices(plan, async (services, playable) => {
      const { store } = services;
      const match = await playTrials(services, playable);
      options.signal?.throwIfAborted();
      return cards.map((card): CheckedCard => {
        const about = { id: card.id, name: card.name, hash: card.hash };
        const reason = match.skipped.find((skipped) => skipped.card === card.id)?.reason;
        if (reason) return { ...about, status: 'skipped', reason, proofs: [] };
        const played = match.trials.flatMap((trial): Played[] => {
          if (trial.card !== card.id) return [];
          const events = store.events<TrialEvent>(trial.id).map(({ body }) => body);
          return [{ trial, evidence: readEvidence(events, store.blob) }];
        });
        const proofs = listProofs(card, loadScripts(card), played);
        return { ...about, status: proofs.every(({ ok }) => ok) ? 'pass' : 'fail', proofs };
      });
    });
    const has = (status: string): boolean => checked.some((card) => card.status === status);
    const outcome = has('fail') ? 'defeat' : has('pass') ? 'victory' : 'not-applicable';
    return { outcome, simulated: true, seeds, cards: checked };
  });
}

const loadScripts = (card: Card): CardScript[] => scriptNames(card).map((name) => loadScript(card, name));

function listCheckTrials(card: Card, seed: number): TrialSpec[] {
  const scripts = loadScripts(card);
  const applies = scripts.some(winsWithSolution);
  const extra = card.scenario.reference?.solution.length && !applies ? [NOTHING, SOLUTION] : [NOTHING];
  return [...scripts, ...extra].map((script) => ({
    skill: undefined,
    arm: 'skill',
    card,
    seed,
    script,
    player: scriptPlayer(script.name, script.name),
    waivers: [],
    reproduce: scripts.includes(script)
      ? `crashtest run <any skill> ${quoteAll([...card.flags, '--script', script.name, '--seed', String(seed), '--keep'])}`
      : '',
  }));
}
