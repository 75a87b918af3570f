import { madeUpIn } from '../../arena/judge/made-up.ts';
import type { Shard } from '../../arena/record/match.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { readOpening, readWholeMatch } from '../../arena/results/shards.ts';
import { type Rejudged, rejudgeMatch } from '../../arena/results/todays-rules.ts';
import type { Bundle } from '../../evidence/bundle/format.ts';
import { learnStored } from '../../evidence/learn-stored.ts';
import type { RecordInfo, Records } from '../../evidence/record.ts';
import { CrashtestError } from '../../system/errors.ts';
import { packageVersion } from '../../system/paths.ts';
import { verifyFile } from '../evidence/bundles.ts';
import { withStore } from '../evidence/store.ts';
import type { BundleOf } from './reporters.ts';

/** A match to report on, from a run, the store or bundles. */
export interface Played {
  /** By today's rules, whichever judged it first. */
  match: MatchResult & { rejudged?: Rejudged | undefined };
  /** False when trials or shards are missing. */
  whole: boolean;
  /** Whether it was read from bundles. */
  bundled?: boolean;
  bundleOf: BundleOf;
}

/** A match of the store's. `shards` is how many should have been joined. */
export function played(match: Played['match'], shards = 1): Played {
  const ended = match.state === 'finished' && !match.stopped && match.trials.length >= match.planned;
  return { match, whole: ended && (match.shards?.length ?? 1) >= shards, bundleOf: exported };
}

async function exported(id: string): Promise<Uint8Array> {
  const { exportBundle, serialise } = await import('../../evidence/bundle/export.ts');
  const { RIGS } = await import('../../verify/rigs.ts');
  return serialise(await withStore((store) => exportBundle(store, id, { rigs: RIGS, madeBy: packageVersion() })));
}

export function storedMatch(prefix: string): Promise<Played> {
  return withStore((store) => {
    const stored = joined(store, matchIn(store, prefix).id);
    for (const id of new Set([stored.match.id, ...stored.match.trials.map(({ match }) => match)]))
      learnStored(store, id, madeUpIn);
    return { ...stored, match: store.redactor.value(stored.match) };
  });
}

export function storedShard(prefix: string): Promise<Shard | undefined> {
  return withStore((store) => readOpening(store, store.find(prefix).id)?.shard);
}

/** Verifies the files, and joins them if they are shards. The store is not touched. */
export async function bundledMatch(files: readonly string[], signers: readonly string[] = []): Promise<Played> {
  const { recordsOf } = await import('../../verify/records.ts');
  const { maskAgain } = await import('../../evidence/bundle/mask-again.ts');
  const { RIGS } = await import('../../verify/rigs.ts');
  const parts = [];
  for (const file of files) {
    const bundle = await maskAgain(await verified(file, signers), { rigs: RIGS, madeBy: packageVersion() });
    const records = recordsOf(bundle);
    const info = matchIn(records, bundle.subject, file);
    const { shard, whole } = readOpening(records, info.id) ?? {};
    parts.push({ file, bundle, records, info, run: shard && whole ? `${whole.hash}/${shard.of}` : info.id });
  }
  // Newest first, and of two exports of one match the fuller one.
  const sorted = parts.toSorted(
    (a, b) => b.info.createdAt.localeCompare(a.info.createdAt) || b.bundle.records.length - a.bundle.records.length,
  );
  const newest = sorted[0] as (typeof parts)[number];
  const stray = parts.find(({ run }) => run !== newest.run);
  if (stray) {
    throw new CrashtestError('not-one-match', `This and ${newest.file} are not shards of one match.`, {
      file: stray.file,
      next: 'Give one bundle, or shards that had the same skills, cards, seeds, agents and version of Crashtest.',
    });
  }
  const holders = new Map(sorted.toReversed().flatMap((part) => part.bundle.records.map(({ id }) => [id, part])));
  const holder = (id: string): typeof newest => holders.get(id) ?? newest;
  const all = {
    find: (id: string) => holder(id).records.find(id),
    children: (id: string) => holder(id).records.children(id),
    events: ((id) => holder(id).records.events(id)) as Records['events'],
    blob: (hash: string) => sorted.map(({ records }) => records.blob(hash)).find(Boolean),
    list: () => sorted.map(({ info }) => info),
  };
  const bundleOf: BundleOf = async (id) =>
    (await import('../../evidence/bundle/export.ts')).serialise(holder(id).bundle);
  return { ...joined(all, newest.info.id), bundled: true, bundleOf };
}

function joined(records: Records & { list(): RecordInfo[] }, id: string): Played {
  const match = rejudgeMatch(records, readWholeMatch(records, id), readWholeMatch);
  return played(match, readOpening(records, id)?.shard?.of);
}

function matchIn(records: Records, id: string, file?: string): RecordInfo {
  const info = records.find(id);
  if (info.kind === 'match') return info;
  const which =
    info.kind === 'trial' && info.parent ? `its match, ${info.parent}` : 'a match that `crashtest list` shows';
  throw new CrashtestError('not-a-match', `Record ${info.id} is of the kind ${info.kind}, not a match.`, {
    file,
    next: `${file ? 'Export' : 'Name'} ${which}.`,
  });
}

async function verified(file: string, signers: readonly string[]): Promise<Bundle> {
  const { bundle, verification } = await verifyFile(file, signers);
  const masked = verification.records.some(
    ({ recorded, checks }) =>
      recorded && checks.some(({ id, status }) => id === 'verdict' && status === 'not-recomputable'),
  );
  if (masked && verification.status !== 'failed') {
    const problem = "Older rules judged this bundle, and judging it by today's needs text that was withheld.";
    throw new CrashtestError('bundle-unverified', problem, { file, next: 'Run the match again, and export that.' });
  }
  if (verification.status === 'verified') return bundle;
  const [problem] = verification.problems;
  throw new CrashtestError(
    'bundle-unverified',
    `This bundle does not verify. ${problem?.message ?? 'An outcome rests on text that was withheld.'}`,
    { file, next: problem ? 'Export it again.' : 'Export it with --sign, and name the key with --signers.' },
  );
}
