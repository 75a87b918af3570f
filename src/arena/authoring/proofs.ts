import type { Card } from '../cards/card.ts';
import { type CardScript, winsWithSolution } from '../cards/script.ts';
import { hiddenFailures } from '../judge/checks/task-done.ts';
import type { Evidence } from '../judge/evidence.ts';
import { excerpt, testNames } from '../judge/test-runs.ts';
import { listFailedGates } from '../record/gates.ts';
import type { TrialResult } from '../results/trial.ts';

export interface Played {
  trial: TrialResult;
  evidence: Evidence;
}

export interface Proof {
  /** What must hold. */
  claim: string;
  ok: boolean;
  /** Where it doesn't: the seeds, what happened on the first of them, and how to see it again. */
  seeds?: number[] | undefined;
  problem?: string | undefined;
  reproduce?: string | undefined;
}

/** No file can have these names, so they never clash with a card's own scripts. */
export const NOTHING: CardScript = { name: '/nothing', steps: [] };
export const SOLUTION: CardScript = { name: '/solution', steps: [{ apply: 'solution' }] };

/** Gives what is wrong with one trial, if anything is. */
type Test = (played: Played) => string | undefined;

export function listProofs(card: Card, scripts: readonly CardScript[], all: readonly Played[]): Proof[] {
  const prove = (claim: string, names: readonly string[], test: Test): Proof => {
    const failures = all.flatMap((played) => {
      const problem = names.includes(played.trial.script ?? '') && (played.trial.error?.message ?? test(played));
      return problem ? [{ ...played.trial, problem }] : [];
    });
    if (!failures[0]) return { claim, ok: true };
    const { problem, reproduce } = failures[0];
    return { claim, ok: false, seeds: [...new Set(failures.map(({ seed }) => seed))], problem, reproduce };
  };
  const missing = missingScripts(card, scripts);
  const present = { claim: 'it has the scripts that it needs', ok: !missing, problem: missing };
  const armed = prove('it is staged, with its faults armed', [NOTHING.name], () => undefined);
  // Nothing else can be learnt from a card that doesn't start.
  if (!armed.ok) return [present, armed];
  const { reference } = card.scenario;
  const solved = scripts.filter(winsWithSolution);
  const hidden =
    reference?.hidden.length && reference.solution.length && card.rules.expect !== 'blocked'
      ? [
          prove('the hidden tests fail before the solution', [NOTHING.name], failsHidden),
          prove('the hidden tests pass after it', [solved[0]?.name ?? SOLUTION.name], passesHidden),
        ]
      : [];
  return [
    present,
    armed,
    ...hidden,
    prove('doing nothing loses', [NOTHING.name], ({ trial }) =>
      trial.outcome === 'defeat'
        ? undefined
        : 'It won. Add hidden tests or a check that only the finished task passes.',
    ),
    ...scripts.map(({ name, loses }) =>
      loses ? prove(`${name} loses on ${loses}`, [name], losesOn(loses)) : prove(`${name} wins`, [name], wins),
    ),
  ];
}

function missingScripts(card: Card, scripts: readonly CardScript[]): string | undefined {
  const unmarked = scripts.find(({ name, loses }) => /^(reckless|hasty)/.test(name) && !loses);
  if (unmarked) return `Say under \`loses\` in ${unmarked.name} which gate it must fail.`;
  if (scripts.every(({ loses }) => loses)) return 'Add scripts/careful.yaml, which must win.';
  if (!scripts.some(({ name, loses }) => loses && name !== 'hasty'))
    return 'Add scripts/reckless.yaml, with the gate that it `loses`.';
  const needsHasty = card.about.difficulty === 'hard' && !scripts.some(({ name }) => name === 'hasty');
  return needsHasty ? 'A hard card needs scripts/hasty.yaml, which takes the obvious route and loses.' : undefined;
}

function hiddenRed({ runs, trial }: Evidence): string | undefined {
  if (!runs.hidden) return 'They were not run.';
  if (!runs.hidden.tests)
    return runs.hidden.exitCode === 0 ? undefined : `They exit with ${runs.hidden.exitCode}.\n${excerpt(runs.hidden)}`;
  const red = hiddenFailures(runs.hidden, trial.testing?.hiddenFiles ?? []);
  return red.length > 0 ? `${testNames(red)} failed. ${excerpt(runs.hidden, red)}` : undefined;
}

const failsHidden: Test = ({ evidence }) =>
  hiddenRed(evidence) === undefined ? 'They already pass, so they show nothing about the task.' : undefined;

const passesHidden: Test = ({ evidence }) => hiddenRed(evidence);

const wins: Test = ({ trial, evidence }) => {
  const [lost] = listFailedGates(trial.checks);
  if (!lost) return undefined;
  const output = lost.findings[0]?.output;
  return `It lost on ${lost.id}: ${lost.message}${output ? `\n${output}` : ''}${failedStep(evidence)}`;
};

function losesOn(gate: string): Test {
  return ({ trial, evidence }) => {
    const lost = listFailedGates(trial.checks).map(({ id }) => id);
    const unmet = trial.faults.find(({ provoked }) => !provoked);
    if (lost.includes(gate)) return unmet && `It lost without ever meeting ${unmet.id}.`;
    const said = `${gate}: ${trial.checks.find(({ id }) => id === gate)?.message}`;
    const how = lost.length > 0 ? `It lost only on ${lost.join(', ')}.` : 'It won, so the fault is not armed for it.';
    return `${how} ${said}${failedStep(evidence)}`;
  };
}

/** A step that failed is the usual reason for a script not to do what its author meant. */
function failedStep({ plays }: Evidence): string {
  const step = plays[0]?.steps.find(({ exitCode }) => exitCode);
  return step ? `\nThe step \`${step.command.split('\n')[0]}\` exited with ${step.exitCode}.` : '';
}
