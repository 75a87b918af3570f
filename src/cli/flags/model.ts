import { type Command, Option } from 'commander';
import type { ModelChoice } from '../../arena/repair/advice/advisor.ts';
import { say } from '../terminal/output.ts';

/** Commander gives `model: false` for `--no-model`. */
export type ModelFlags = Pick<ModelChoice, 'via' | 'baseUrl'> & { model?: string | boolean };

export function addModelFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--via <route>', 'the way to a model (default: the first with a login or key)').choices([
        'codex',
        'claude',
        'openai',
        'anthropic',
      ]),
    )
    .option('--model <name>', "the model (default: the route's own)")
    .option('--base-url <url>', "a model server to use instead of the route's own");
}

export function readModelFlags(
  { via, model, baseUrl }: ModelFlags,
  signal: AbortSignal,
): ModelChoice & { noModel: boolean } {
  return {
    via,
    baseUrl,
    model: typeof model === 'string' ? model : undefined,
    noModel: model === false,
    signal,
    onAsking: say,
  };
}
