import type * as z from 'zod';
import type { Redactor } from '../../../evidence/redactor.ts';
import { CrashtestError } from '../../../system/errors.ts';
import type { Author } from '../record.ts';

export interface ModelChoice {
  /** `codex`, `claude`, `openai` or `anthropic`. Default: the first with a login or key. */
  via?: string | undefined;
  model?: string | undefined;
  baseUrl?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Called before each question. */
  onAsking?: ((what: string) => void) | undefined;
}

export async function advise<T>(
  { via, model, baseUrl, signal, onAsking }: ModelChoice,
  question: { what: string; schema: z.ZodType<T>; prompt: string; redactor: Redactor },
): Promise<{ value: T; author: Author }> {
  if (via === undefined && (model ?? baseUrl) !== undefined) {
    throw new CrashtestError('bad-options', "--model and --base-url don't say whose model is meant.", {
      next: 'Add --via codex, claude, openai or anthropic.',
    });
  }
  const { askModel } = await import('../../../models/ask.ts');
  const { chooseRoute } = await import('../../../models/choose.ts');
  const route = await chooseRoute({ via, model, baseUrl }, question.redactor);
  onAsking?.(`Asking a model, through ${route.via}, for ${question.what}`);
  const asked = await askModel({ ...question, via: route.via, model, baseUrl, signal });
  return {
    value: asked.value,
    author: { by: 'model', via: asked.via, model: asked.model, baseUrl, usage: asked.usage },
  };
}
