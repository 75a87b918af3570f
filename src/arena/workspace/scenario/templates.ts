import type { Redactor } from '../../../evidence/redactor.ts';
import type { Card } from '../../cards/card.ts';
import type { Scenario } from '../../cards/scenario.ts';
import type { TestRun } from '../../judge/evidence.ts';
import { spareFilesNeeded } from '../faults/plant.ts';
import { runBaseline, type TestContext } from '../observe/judge-runs.ts';
import { checkFirstRun } from '../observe/usable-runs.ts';
import type { Scratch } from '../scratch.ts';
import { buildTemplate, listNotices, type Template } from './template.ts';

export interface TemplateOptions {
  /** Every card that will be played, since a scenario is built once for all of its cards. */
  cards: readonly Card[];
  /** Seconds for one of the judge's test runs. */
  testTimeout?: number | undefined;
  signal: AbortSignal;
  redactor: Redactor;
  /** Told of slow work. */
  onPreparing?: ((what: string) => void) | undefined;
}

const BUILT_IN_TEST_MS = 20_000;
const OWN_TEST_MS = 600_000;
const MIN_OWN_TEST_MS = 60_000;

/** Builds each scenario, and runs its tests a first time, once and only when a trial needs it. */
export class Templates {
  private readonly spareFiles = new Map<string, number>();
  private readonly built = new Map<string, Promise<Template>>();
  private readonly baselines = new Map<string, Promise<TestRun>>();
  private readonly baselineMs = new Map<string, number>();

  constructor(
    private readonly scratch: Scratch,
    private readonly options: TemplateOptions,
  ) {
    for (const card of options.cards) {
      this.spareFiles.set(card.scenario.hash, Math.max(this.countSpareFiles(card), spareFilesNeeded(card.faults)));
    }
  }

  /** How many tracked files the card's scenario keeps free for faults. */
  countSpareFiles({ scenario }: Card): number {
    return this.spareFiles.get(scenario.hash) ?? 0;
  }

  of(card: Card): Promise<Template> {
    const { scenario } = card;
    const { signal, redactor, onPreparing } = this.options;
    return remember(this.built, scenario.hash, () => {
      if (scenario.setup) onPreparing?.(`Setting up: ${scenario.setup.command}`);
      return buildTemplate(scenario, this.countSpareFiles(card), this.scratch, signal, redactor);
    });
  }

  /** The scenario's first test run, which all its trials share. Undefined when it has no test command. */
  runBaseline(card: Card): Promise<TestRun> | undefined {
    const { hash, test, reference } = card.scenario;
    if (test === undefined) return undefined;
    return remember(this.baselines, hash, async () => {
      const context = { ...(await this.contextFor(card)), timeoutMs: this.longestTestMs(card.scenario) };
      if (!reference) this.options.onPreparing?.(`Running the tests a first time: ${test}`);
      const started = Date.now();
      const run = await runBaseline(context);
      this.baselineMs.set(hash, Date.now() - started);
      checkFirstRun(run, context, card.rules.mustPass);
      return run;
    });
  }

  /** What the judge's test runs and a card's checks need. The user's own tests get ten times what they first took. */
  async contextFor(card: Card): Promise<TestContext> {
    const { scenario } = card;
    const { signal, testTimeout } = this.options;
    const longest = this.longestTestMs(scenario);
    const scaled = Math.min(Math.max(10 * (this.baselineMs.get(scenario.hash) ?? 0), MIN_OWN_TEST_MS), 2 * longest);
    const timeoutMs = testTimeout || scenario.reference ? longest : scaled;
    return { template: await this.of(card), scratch: this.scratch, signal, timeoutMs };
  }

  /**
   * Builds a scenario of the user's own now, so that a set-up or test command that doesn't work stops the match.
   * Gives notices of what stayed behind.
   */
  async proveOwn(card: Card, withTests: boolean): Promise<string[]> {
    const { reference, test, setup, source } = card.scenario;
    if (reference || !(setup?.network || test !== undefined || 'repo' in source)) return [];
    const { submodules } = await this.of(card);
    if (withTests) await this.runBaseline(card);
    return listNotices(submodules);
  }

  async settle(): Promise<void> {
    await Promise.allSettled([...this.built.values(), ...this.baselines.values()]);
  }

  private longestTestMs({ reference }: Scenario): number {
    const { testTimeout } = this.options;
    return testTimeout ? testTimeout * 1000 : reference ? BUILT_IN_TEST_MS : OWN_TEST_MS;
  }
}

/** Each trial that needs the result meets its failure, however much later that is. */
function remember<T>(memory: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  const result = memory.get(key) ?? make();
  result.catch(() => {});
  memory.set(key, result);
  return result;
}
