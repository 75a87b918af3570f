import * as z from 'zod';
import type { Usage } from '../agents/events.ts';
import { modelError } from '../models/route.ts';
import type { ModelAsked, Phase } from './record.ts';
import type { JourneyModel, ModelQuestion } from './types.ts';

export function askedEvent(phase: Phase, via: string, model: string | undefined, usage: Usage | undefined): ModelAsked {
  const tokens = usage && {
    input: usage.inputTokens,
    cached: usage.cachedTokens ?? 0,
    output: usage.outputTokens,
    total: usage.inputTokens + usage.outputTokens,
  };
  return { type: 'model-asked', phase, via, model, tokens };
}

/** The model is injected, so its answer is checked here whatever it has checked itself. */
export async function ask<T>(model: JourneyModel, question: ModelQuestion<T>): Promise<[T, ModelAsked]> {
  const answer = await model.ask(question);
  question.signal.throwIfAborted();
  const checked = question.schema.safeParse(answer.value);
  if (checked.success) return [checked.data, askedEvent(question.phase, answer.via, answer.model, answer.usage)];
  throw modelError(
    'model-invalid-output',
    `The ${question.phase}'s answer can't be used: ${z.prettifyError(checked.error)}.`,
  );
}

/** As JSON, so that nothing in it can pass for a part of the prompt. */
export const quoteForPrompt = (label: string, value: unknown): string => `${label}:\n${JSON.stringify(value)}`;
