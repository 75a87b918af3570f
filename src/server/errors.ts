import type { FastifyInstance } from 'fastify';
import type * as z from 'zod';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { explainField } from '../system/form-errors.ts';

export class HttpError extends CrashtestError {
  readonly status: number;
  /** In seconds. */
  readonly retryAfter: number | undefined;

  constructor(status: number, code: string, problem: string, next: string, retryAfter?: number) {
    super(code, problem, { next });
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const CONFLICTS =
  /^(already-|superseded|not-pending|not-approved|wrong-hash|stale-hash|wrong-stage|source-changed|card-changed|no-finding|export-unsettled)/;

const STATUSES = new Map([
  ['unknown-record', 404],
  ['repo-not-allowed', 403],
  ['not-playable-again', 409],
  ['github-failed', 502],
  ['export-not-set-up', 503],
]);

/** A request's body or query, checked. */
export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value ?? {}, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const next = issue.path.length > 0 ? 'Change it, and try again.' : 'See docs/arcade.md.';
  throw new HttpError(400, 'bad-request', explainField(issue), next);
}

export function describe(error: unknown): { status: number; code: string; message: string } {
  if (error instanceof CrashtestError) {
    const { code, message } = error;
    const status =
      error instanceof HttpError ? error.status : (STATUSES.get(code) ?? (CONFLICTS.test(code) ? 409 : 400));
    return { status, code, message };
  }
  if (codeOf(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return {
      status: 413,
      code: 'too-large',
      message:
        'That is too large: at most 100 MB for a zip, and 2 MB for anything else (256 KB in the public demo). Give a path instead.',
    };
  }
  const { statusCode = 500 } = error as { statusCode?: number };
  if (statusCode < 500)
    return { status: statusCode, code: 'bad-request', message: `${messageOf(error)}. See docs/arcade.md.` };
  return { status: 500, code: 'internal', message: `Crashtest itself failed: ${messageOf(error)}. Please report it.` };
}

/** The API gets the command's own form of refusal, and a browser's address bar gets the sentence. */
export function answerErrors(app: FastifyInstance, redactor: Redactor, word: typeof describe): void {
  app.setErrorHandler((thrown, request, reply) => {
    const { status, ...error } = redactor.value(word(thrown));
    if (thrown instanceof HttpError && thrown.retryAfter) reply.header('retry-after', thrown.retryAfter);
    if (request.url.startsWith('/api/')) return reply.status(status).type('application/json').send({ error });
    return reply.status(status).type('text/plain; charset=utf-8').send(`${error.message}\n`);
  });
}
