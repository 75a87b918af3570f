import type { Layer, TrialError, TrialRecord } from './record.ts';
import type { ScreeningResult } from './screen/results.ts';

const ERROR_ADVICE: Record<TrialError, string> = {
  'not-evaluated': 'A criterion needs an evaluator. Leave out --no-evaluator.',
  'subject-timeout': 'The agent did not finish. Raise --timeout.',
  'subject-process-failure': 'The agent failed. Run crashtest smoke with the same agent to see why.',
  'subject-empty-response': 'The agent said nothing. Run crashtest smoke with the same agent to see why.',
  'evaluator-timeout': 'The evaluator did not finish. Raise --evaluator-timeout.',
  'evaluator-process-failure': 'The evaluator failed. Check its command, or its login and model.',
  'invalid-evaluator-output':
    'The evaluator must print exactly {verdict, dimensions, reason}, with a dimension for each criterion that it got, and a verdict that agrees with them.',
};

export function countErrors(trials: readonly TrialRecord[]): { errorCode: string; count: number; advice: string }[] {
  return Object.entries(ERROR_ADVICE)
    .map(([errorCode, advice]) => ({
      errorCode,
      advice,
      count: trials.filter(({ reason }) => reason === errorCode).length,
    }))
    .filter(({ count }) => count > 0);
}

export interface Named {
  platform: string;
  name?: string | undefined;
}

/** `claude`, or `command agent.sh --fast`, as on the scoreboard. No two subjects share one. */
export const labelOf = ({ platform, name }: Named): string => (name ? `${platform} ${name}` : platform);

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

export const describeProgress = ({ judged, planned }: Pick<ScreeningResult, 'judged' | 'planned'>): string =>
  `${judged} of ${planned} ${planned === 1 ? 'trial' : 'trials'} judged`;

/** The cases' path and the user's own commands are never stored, so only the user can fill them in. */
export function resumeCommand({ id, layer, platform }: Pick<ScreeningResult, 'id' | 'layer' | 'platform'>): string {
  return `${commandFor(layer, platform)} --resume ${id.slice(0, 8)}`;
}

export const layerName = (layer: Layer): string => layer.replace('-', ' ');
