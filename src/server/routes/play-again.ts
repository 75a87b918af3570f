import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { playMatch } from '../../arena/match/match.ts';
import { planPlayAgain } from '../../arena/play-again.ts';
import { COMMAND_CLASSES } from '../../skills/commands/command.ts';
import { parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { filling } from './lobby.ts';
import { findId } from './records.ts';

const givenClass = z.strictObject({
  file: z.string().min(1).max(4096),
  line: z.int().min(1),
  command: z.string().trim().min(1).optional(),
  class: z.enum(COMMAND_CLASSES),
});

const additions = z.strictObject({
  ...filling,
  skill: z.string().max(4096).optional(),
  classes: z.array(givenClass).max(100).optional(),
});

export function playAgainRoutes(app: FastifyInstance, { store, work }: Context): void {
  app.post('/api/matches/:id/again', async (request, reply) => {
    const [first, added] = [findId(store, request, 'match'), parse(additions, request.body)];
    const id = await work.start(async (onProgress) =>
      playMatch(await planPlayAgain(store, first, added, { signal: work.signal, onProgress })),
    );
    return reply.status(202).send({ id });
  });
}
