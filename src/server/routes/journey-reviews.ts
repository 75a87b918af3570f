import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { RUN_KIND } from '../../journeys/record.ts';
import { draftSchema } from '../../journeys/review/draft.ts';
import { confirmExport, previewIssue } from '../../journeys/review/export.ts';
import { approveDraft, editDraft, rejectDraft, reopenDraft } from '../../journeys/review/moves.ts';
import type { BudgetKind } from '../budgets.ts';
import { HttpError, parse } from '../errors.ts';
import { switchedOff } from '../public-demo.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const hash = z.string().max(200);

export function journeyReviewRoutes(app: FastifyInstance, context: Context): void {
  const { store, work, budgets, publicDemo, journeys } = context;
  const action = <Body>(
    verb: string,
    cost: BudgetKind,
    schema: z.ZodType<Body>,
    act: (id: string, body: Body) => unknown,
  ): void => {
    app.post(`/api/journeys/:id/review/${verb}`, (request) => {
      if (publicDemo && verb === 'confirm') throw switchedOff('Creating an issue');
      requireIntent(request, verb);
      const [id, body] = [findId(store, request, RUN_KIND), parse(schema, request.body)];
      return budgets.spend(budgets.client(request), cost, () => act(id, body));
    });
  };
  action('edit', 'edits', draftSchema.partial(), (id, changes) => editDraft(store, id, changes));
  action('approve', 'edits', z.strictObject({ draftHash: hash }), (id, { draftHash }) =>
    approveDraft(store, id, draftHash, 'arcade'),
  );
  action('reject', 'edits', z.strictObject({ reason: z.string().max(1000).optional() }), (id, { reason }) =>
    rejectDraft(store, id, reason),
  );
  action('reopen', 'edits', z.strictObject({}), (id) => reopenDraft(store, id));
  action('preview', 'previews', z.strictObject({ repo: z.string().max(200).optional() }), (id, { repo }) =>
    previewIssue(store, id, journeys.github, repo),
  );
  action('confirm', 'exports', z.strictObject({ token: hash, hash }), (id, given) =>
    work.finish(confirmExport(store, id, journeys.github, given, 'arcade')),
  );
}

/** No form or link can set a header, and a request that went to the wrong route names another action. */
function requireIntent({ headers }: FastifyRequest, verb: string): void {
  if (headers['crashtest-intent'] === verb) return;
  const next = `Send the header \`Crashtest-Intent: ${verb}\`.`;
  throw new HttpError(403, 'no-intent', 'The request does not name its action.', next);
}
