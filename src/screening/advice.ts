import type { Fault, Layer, TrialRecord } from './record.ts';

const FAULT_ADVICE: Record<Fault, string> = {
  'not-evaluated': 'A criterion needs an evaluator. Leave out --no-evaluator.',
  'subject-timeout': 'The agent did not finish. Raise --timeout.',
  'subject-process-failure': 'The agent failed. Run crashtest smoke with the same agent to see why.',
  'subject-empty-response': 'The agent said nothing. Run crashtest smoke with the same agent to see why.',
  'evaluator-timeout': 'The evaluator did not finish. Raise --evaluator-timeout.',
  'evaluator-process-failure': 'The evaluator failed. Check its command, or its login and model.',
  'invalid-evaluator-output':
    'The evaluator must print exactly {verdict, dimensions, reason}, with a dimension for each criterion that it got, and a verdict that agrees with them.',
};

export function faultsIn(trials: readonly TrialRecord[]): { fault: string; count: number; advice: string }[] {
  return Object.entries(FAULT_ADVICE)
    .map(([fault, advice]) => ({ fault, advice, count: trials.filter(({ reason }) => reason === fault).length }))
    .filter(({ count }) => count > 0);
}

/** The command that gives a layer its evidence. */
export function commandFor(layer: Layer, platform: string): string {
  const agent = platform === 'command' ? '--agent-command CMD' : `--agent ${platform}`;
  const commands: Record<Layer, string> = {
    'pressure-test': 'screen CASE --pressure',
    smoke: 'smoke',
    'blind-screening': 'screen CASE',
    'manual-acceptance': 'screen accept CASE',
  };
  return `crashtest ${commands[layer]} ${agent}`;
}

export const layerName = (layer: Layer): string => layer.replace('-', ' ');
