import { z } from 'zod';
import { attempt, CrashtestError, messageOf } from '../system/errors.ts';
import type { JsonSchema } from './json-schema.ts';
import { fromStrict, toStrict } from './strict.ts';

export type Reading<T> = { value: T } | { problem: string };

/** What a model is asked to write, and how its text becomes a checked value. */
export interface Format<T> {
  schema: JsonSchema;
  read(text: string): Promise<Reading<T>>;
}

const MAX_ISSUES = 10;

export function formatFor<T>(schema: z.ZodType<T>): Format<T> {
  try {
    if (describe(schema).type === 'object') return objectFormat(schema);
    // Structured output must be an object at the top.
    return objectFormat(z.object({ value: schema }).transform((wrapper) => wrapper.value as T));
  } catch (cause) {
    throw new CrashtestError('bad-schema', `A model can't be held to this schema: ${messageOf(cause)}.`, {
      next: 'Use only objects with fixed keys, arrays, unions, enums, strings, numbers and booleans.',
      cause,
    });
  }
}

function objectFormat<T>(schema: z.ZodType<T>): Format<T> {
  const described = describe(schema);
  return {
    schema: toStrict(described),
    async read(text) {
      const json = parseJson(text);
      if (json === undefined) return { problem: text.trim() ? 'The reply is not JSON.' : 'The reply is empty.' };
      const result = await schema.safeParseAsync(fromStrict(json, described));
      if (result.success) return { value: result.data };
      return { problem: z.prettifyError({ issues: result.error.issues.slice(0, MAX_ISSUES) }) };
    },
  };
}

function describe(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input' }) as JsonSchema;
}

/** A server that ignores the schema lets its model put a code fence around the value. */
function parseJson(text: string): unknown {
  const whole = text.trim();
  return attempt(() => JSON.parse(/^```\w*\n(.*)```$/s.exec(whole)?.[1] ?? whole));
}
