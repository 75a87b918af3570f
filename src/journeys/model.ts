import type { Redactor } from '../evidence/redactor.ts';
import { askModel } from '../models/ask.ts';
import { chooseRoute, type RouteOptions } from '../models/choose.ts';
import { openAiComputer } from '../models/computer.ts';
import { CrashtestError, codeOf } from '../system/errors.ts';
import { LIMITS } from './limits.ts';
import type { JourneyModel } from './types.ts';

export interface ModelSettings extends RouteOptions {
  /** Act through OpenAI's `computer` tool. */
  computer?: boolean | undefined;
  /** False for a model that reads no images. */
  images?: boolean | undefined;
  /** For each call. */
  timeoutMs?: number | undefined;
}

const PASSING = ['model-timed-out', 'model-failed', 'model-cut-off', 'model-rate-limited'];

const withRetry = <T>(call: () => Promise<T>): Promise<T> =>
  call().catch((error: unknown) => (PASSING.includes(codeOf(error) ?? '') ? call() : Promise.reject(error)));

export function createModel(settings: ModelSettings, redactor: Redactor): JourneyModel {
  const { computer, images: sendImages = true, timeoutMs = LIMITS.modelMs, model, baseUrl } = settings;
  const via = settings.via ?? (computer ? 'openai' : undefined);
  if (computer && via !== 'openai') {
    throw new CrashtestError('bad-via', `The computer tool is OpenAI's, and ${via} doesn't have it.`, {
      next: 'Use --via openai, or leave out --computer.',
    });
  }
  const route = { via, model, baseUrl };
  const converse: JourneyModel['computer'] = () => {
    const conversation = openAiComputer(route, timeoutMs, redactor);
    return { turn: (input) => withRetry(() => conversation.turn(input)) };
  };
  return {
    simulated: false,
    ask: ({ schema, prompt, images, signal }) =>
      withRetry(() =>
        askModel({ ...route, schema, prompt, images: sendImages ? images : [], signal, timeoutMs, redactor }),
      ),
    computer: computer ? converse : undefined,
  };
}

/** Throws now what the first question would throw for want of a login or key. */
export async function checkModel(settings: ModelSettings, redactor: Redactor): Promise<void> {
  await chooseRoute({ ...settings, via: settings.via ?? (settings.computer ? 'openai' : undefined) }, redactor);
}
