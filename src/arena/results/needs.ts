import type { Store } from '../../evidence/store.ts';
import type { Needs } from '../../evidence/survey.ts';
import { grouped } from '../../stats/grouped.ts';
import type { MatchOpened } from '../record/match.ts';

/** What `gc` must keep with a record: the shards that its report joins, and the contract of a skill that it played. */
export function arenaNeeds({ feed }: Store): Needs {
  const shards = feed.openings<Partial<MatchOpened>>('match').filter(({ body }) => body.shard && body.whole);
  const joined = grouped(shards, ({ body }) => `${body.whole?.hash} ${body.shard?.of}`).flatMap((run) => {
    const newest = grouped(run, ({ body }) => String(body.shard?.index)).map(([{ id }]) => id);
    return run.flatMap(({ id }) => newest.map((other): [string, string] => [id, other]));
  });
  const contracts = feed
    .openings<{ contract?: { skillHash: string } }>('contract')
    .flatMap(({ id, body }): [string, string][] => (body.contract ? [[body.contract.skillHash, id]] : []));
  return { held: [], links: [...joined, ...contracts] };
}
