import { type Command, Option } from 'commander';
import type { Store } from '../../evidence/store.ts';
import type { ModelSettings } from '../../journeys/model.ts';
import type { JourneyModel } from '../../journeys/types.ts';
import { CrashtestError } from '../../system/errors.ts';
import { addModelFlags, type ModelFlags } from './model.ts';
import { repeated, seconds } from './shared.ts';

export interface JourneyModelFlags extends ModelFlags {
  computer?: boolean;
  images?: boolean;
  modelTimeout?: number;
}

export const allowLocal = (): Option => new Option('--allow-local', 'allow localhost and private addresses');

export const secret = (): Option =>
  new Option('--secret <name>', 'an environment variable that may be typed as <secret:NAME>; repeatable').argParser(
    repeated,
  );

export const addJourneyModelFlags = (command: Command): Command =>
  addModelFlags(command).option('--model-timeout <seconds>', 'for each call to the model (default: 30)', seconds);

export const namesModel = ({ via, model, baseUrl, computer }: JourneyModelFlags): boolean =>
  Boolean(via ?? baseUrl ?? computer ?? typeof model === 'string');

export function readModelSettings(flags: JourneyModelFlags): ModelSettings {
  const { via, baseUrl, computer, images, modelTimeout } = flags;
  const model = typeof flags.model === 'string' ? flags.model : undefined;
  return { via, model, baseUrl, computer, images, timeoutMs: modelTimeout && Math.ceil(modelTimeout * 1000) };
}

/** Fails before anything is stored if there is no way to a model. */
export async function openModel(flags: JourneyModelFlags, { redactor }: Store): Promise<JourneyModel> {
  const { checkModel, createModel } = await import('../../journeys/model.ts');
  const settings = readModelSettings(flags);
  const chosen = createModel(settings, redactor);
  await checkModel(settings, redactor);
  return chosen;
}

/** Only a flag hands over a variable, so a plan from a repository can't help itself to one. */
export function readSecrets(names: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    names.map((name) => {
      const value = process.env[name];
      if (value) return [name, value];
      // What was given may be the value itself.
      throw new CrashtestError('missing-secret', 'A --secret names an environment variable that is not set.', {
        next: 'Set the variable, and give only its name.',
      });
    }),
  );
}
