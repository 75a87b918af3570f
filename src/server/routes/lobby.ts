import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { listCards } from '../../arena/authoring/list.ts';
import { examine } from '../../arena/doctor/doctor.ts';
import { type InspectedSkill, inspect } from '../../arena/inspect.ts';
import type { Plan } from '../../arena/match/plan.ts';
import { readProject } from '../../arena/match/project.ts';
import { MAX_VALUE_LENGTH } from '../../arena/match/values.ts';
import { listWanted } from '../../arena/players/dummy/fill/wanted.ts';
import { getContracts, storedContracts } from '../../arena/repair/advice/contract.ts';
import type { LobbyInspection } from '../../reports/views/lobby.ts';
import { liveProof } from '../../reports/views/scoreboard.ts';
import { type ImportOptions, importInstructions } from '../../skills/import.ts';
import { MAX_SKILL_BYTES } from '../../skills/limits.ts';
import { safeSegment } from '../../skills/names.ts';
import { blankUnused } from '../../skills/sources/blank.ts';
import { putFile } from '../../system/files.ts';
import { packageRoot } from '../../system/paths.ts';
import { sha256 } from '../../system/sha256.ts';
import { HttpError, parse } from '../errors.ts';
import type { Context } from '../work.ts';

/** No shell stands between a text box and the path, so its quotes and `~` are dealt with here. */
export const source = z
  .string()
  .trim()
  .min(1)
  .max(4096)
  .transform((text) => text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/|$)/, () => homedir()));

/** As `--args` and `--set`. Planning checks the values. */
export const filling = {
  args: z
    .string()
    .max(MAX_VALUE_LENGTH)
    .refine((text) => !text.includes('\0'), 'it can hold no NUL')
    .optional(),
  values: z.record(z.string().max(200), z.string()).optional(),
};

const sample = (...parts: string[]): string => join(packageRoot(), 'samples', ...parts);

export function replayRoutes(app: FastifyInstance): void {
  app.get('/api/replay', (_, reply) => reply.type('application/json').send(readFileSync(sample('replay.json'))));
}

export function lobbyRoutes(app: FastifyInstance, { store, work: { signal }, model }: Context): void {
  const reading = (): ImportOptions => ({ signal, projectInclude: readProject(process.cwd()).include });
  app.get('/api/lobby', () => ({
    sample: sample('careless'),
    firstVisit: store.feed.end() === 0,
    liveProof: liveProof(store),
  }));
  app.get('/api/doctor', () => examine({ signal }));
  app.get('/api/cards', () => listCards([], signal));
  app.post('/api/cards', (request) => listCards([parse(z.strictObject({ source }), request.body).source], signal));

  app.post('/api/inspections', async (request): Promise<LobbyInspection> => {
    const inspection = await inspect(parse(z.strictObject({ source }), request.body).source, { signal });
    const contractOf = storedContracts(store);
    const addContract = <T extends InspectedSkill>(each: T): T => ({
      ...each,
      contract: contractOf(each.name, each.hash),
    });
    const { skills, instructions } = inspection;
    return {
      ...inspection,
      skills: skills.map(addContract),
      instructions: instructions.map((each) => ({ ...addContract(each), ...listWanted(each.commands) })),
    };
  });
  app.post('/api/contracts', async (request) => {
    const wanted = parse(z.strictObject({ source, skill: z.string() }), request.body);
    const skill = (await importInstructions(wanted.source, reading())).skills.find(({ path }) => path === wanted.skill);
    if (!skill) throw new HttpError(404, 'unknown-skill', 'The source no longer has it.', 'Import it again.');
    return (await getContracts([skill], { ...model, signal }))[0];
  });

  app.addContentTypeParser('application/zip', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  app.post('/api/uploads', { bodyLimit: MAX_SKILL_BYTES }, async (request) => {
    const { name } = parse(z.object({ name: z.string().max(255).default('skill.zip') }), request.query);
    if (!Buffer.isBuffer(request.body) || !request.body.subarray(0, 2).equals(Buffer.from('PK'))) {
      throw new HttpError(400, 'not-a-zip', 'That is not a zip.', 'Drop a .zip or .skill file, or type a path.');
    }
    // Kept, so that the command which reproduces a trial goes on working.
    const kept = await blankUnused(request.body, reading());
    const path = `uploads/${sha256(kept).slice(0, 16)}/${safeSegment(name.replace(/\.(zip|skill)$/i, ''))}.zip`;
    putFile(store.home, path, kept);
    return { source: join(store.home, path) };
  });
}

/** The source may have been edited, or its branch moved, since the Lobby showed these snapshots. */
export function checkShown(plan: Plan, shown: readonly string[] | undefined): Plan {
  const played = new Set(plan.trials.flatMap(({ skill }) => skill?.snapshot.hash ?? []));
  // An agent skips what it can't load.
  const isWhole = plan.skipped.length > 0 || shown?.every((hash) => played.has(hash));
  if (!shown || (isWhole && [...played].every((hash) => shown.includes(hash)))) return plan;
  throw new HttpError(
    409,
    'source-changed',
    'The source has changed since it was shown.',
    'Look it over, and start again.',
  );
}
