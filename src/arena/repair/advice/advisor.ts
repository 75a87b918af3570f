import type * as z from 'zod';
import type { Redactor } from '../../../evidence/redactor.ts';
import type { RouteOptions } from '../../../models/choose.ts';
import { checkChoice } from '../../../models/route.ts';
import type { Author } from '../record.ts';

export interface ModelChoice extends RouteOptions {
  signal?: AbortSignal | undefined;
  /** Called before each question. */
  onAsking?: ((what: string) => void) | undefined;
}

export async function advise<T>(
  { via, model, baseUrl, signal, onAsking }: ModelChoice,
  question: { what: string; schema: z.ZodType<T>; prompt: string; redactor: Redactor },
): Promise<{ value: T; author: Author }> {
  checkChoice({ via, model, baseUrl });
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
