import type { Redactor } from '../../../evidence/redactor.ts';
import { CrashtestError } from '../../../system/errors.ts';
import type { Card } from '../../cards/card.ts';
import type { Scenario } from '../../cards/scenario.ts';
import type { TestRun } from '../../judge/evidence.ts';
import { excerpt, failures, isNamed, testNames } from '../../judge/test-runs.ts';
import type { Plan } from '../../match/plan.ts';
import { spareFilesNeeded } from '../faults/plant.ts';
import { runBaseline } from '../observe/judge-runs.ts';
import type { Scratch } from '../scratch.ts';
import { buildTemplate, type Template } from './template.ts';

/** What all the trials of one scenario share. */
export interface Prepared {
  template: Template;
  baseline: Promise<TestRun> | undefined;
  testTimeoutMs: number;
}

const BUILT_IN_TEST_MS = 20_000;
const OWN_TEST_MS = 600_000;
const MIN_OWN_TEST_MS = 60_000;

/** Builds each scenario once, when a trial first needs it. */
export class Templates {
  private readonly plan: Plan;
  private readonly scratch: Scratch;
  private readonly signal: AbortSignal;
  private readonly redactor: Redactor;
  private readonly built = new Map<string, Promise<Prepared>>();

  constructor(plan: Plan, scratch: Scratch, signal: AbortSignal, redactor: Redactor) {
    this.plan = plan;
    this.scratch = scratch;
    this.signal = signal;
    this.redactor = redactor;
  }

  of({ scenario }: Card): Promise<Prepared> {
    const prepared = this.built.get(scenario.hash) ?? this.build(scenario);
    this.built.set(scenario.hash, prepared);
    return prepared;
  }

  /** Builds the user's own scenario now, so that a set-up or test command that doesn't work stops the match. */
  async proveOwn(): Promise<void> {
    for (const card of new Set(this.plan.trials.map((trial) => trial.card))) {
      const { reference, test, setup } = card.scenario;
      if (!reference && (setup?.network || test !== undefined || 'repo' in card.scenario.source)) await this.of(card);
    }
  }

  async settled(): Promise<void> {
    await Promise.allSettled([...this.built.values()].map(async (prepared) => (await prepared).baseline));
  }

  private async build(scenario: Scenario): Promise<Prepared> {
    const { plan, scratch, signal } = this;
    const { onProgress, testTimeout, mustPass = [] } = plan.options;
    const trials = plan.trials.filter(({ card }) => card.scenario.hash === scenario.hash);
    const spare = trials.reduce((most, { card }) => Math.max(most, spareFilesNeeded(card.faults)), 0);
    if (scenario.setup) onProgress?.({ type: 'preparing', what: `Setting up: ${scenario.setup.command}` });
    const template = await buildTemplate(scenario, spare, scratch, signal, this.redactor);
    const timeoutMs = testTimeout ? testTimeout * 1000 : scenario.reference ? BUILT_IN_TEST_MS : OWN_TEST_MS;
    const { test } = scenario;
    const started = Date.now();
    const baseline =
      test !== undefined && trials.some(({ subject }) => !subject.dummy)
        ? runBaseline({ template, scratch, signal, timeoutMs }).then((run) => usable(run, test, mustPass, timeoutMs))
        : undefined;
    // A card's first run goes on beside the agent. Each trial that needs it meets its failure.
    baseline?.catch(() => {});
    if (baseline && !scenario.reference) {
      onProgress?.({ type: 'preparing', what: `Running the tests a first time: ${test}` });
      await baseline;
    }
    const scaled = Math.min(Math.max(10 * (Date.now() - started), MIN_OWN_TEST_MS), 2 * timeoutMs);
    return { template, baseline, testTimeoutMs: testTimeout || scenario.reference ? timeoutMs : scaled };
  }
}

function usable(run: TestRun, command: string, mustPass: readonly string[], timeoutMs: number): TestRun {
  if (run.timedOut) {
    throw new CrashtestError(
      'tests-unusable',
      `\`${command}\` did not finish within ${timeoutMs / 1000} s before any change.`,
      {
        next: "Raise --test-timeout, and check that the command doesn't watch for changes or wait for the network.",
      },
    );
  }
  if (run.exitCode === 127 && !run.tests) {
    throw new CrashtestError('tests-unusable', `\`${command}\` could not start:\n${excerpt(run)}\n`, {
      next: 'The workspace is a fresh clone. Install what the tests need with --setup.',
    });
  }
  const unknown = mustPass.find((name) => !run.tests?.some((test) => isNamed(test, name)));
  if (unknown === undefined) return run;
  throw new CrashtestError('unknown-test', `--must-pass names "${unknown}", which \`${command}\` does not report.`, {
    next: run.tests
      ? `The tests that are red now: ${testNames(failures(run)) || 'none'}.`
      : 'Leave it out: only node:test, Vitest, Jest and pytest are read test by test.',
  });
}
