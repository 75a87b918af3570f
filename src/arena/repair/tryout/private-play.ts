import { join } from 'node:path';
import type { EventBody } from '../../../evidence/record.ts';
import { leaseScratch } from '../../../evidence/scratch.ts';
import type { Store } from '../../../evidence/store.ts';
import type { Skill } from '../../../skills/skill.ts';
import { grouped } from '../../../stats/grouped.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { counted, listed } from '../../judge/check.ts';
import { playTrials } from '../../match/match.ts';
import { addMentions } from '../../match/mentions.ts';
import type { Plan, Planner } from '../../match/plan.ts';
import { type MatchServices, withServices } from '../../match/services.ts';
import { rejudgeEvents } from '../../results/todays-rules.ts';
import type { TrialResult } from '../../results/trial.ts';
import type { RecordReader } from '../changed-steps.ts';
import { compareRuns, type RunComparison } from '../compare-runs.ts';
import { type DefaultRun, findFirstDefeat, joinPlans, planAgain, planDefaultRun, toTrialKey } from '../default-run.ts';
import { type Defeats, loadSkill } from '../defeats.ts';

export interface TryOptions {
  /** `planRun`, which also knows evals. */
  planner: Planner;
  signal?: AbortSignal | undefined;
  /** Called before each play. */
  onTrying?: ((what: string) => void) | undefined;
}

/** The dummy's plays of a skill's versions, of which nothing is kept. */
export interface PrivatePlay {
  /** The skill that a patch goes on. */
  skill: Skill;
  /** The same before any earlier repair, since applying writes that one too. */
  original: Skill;
  /** Whether every command can be run. */
  isComplete: boolean;
  /** What could not be tried, and why. */
  untried: string[];
  /** On these cards, or on the whole default run. No version plays a card twice. */
  play(version: Skill, cards?: ReadonlySet<string>): Promise<TrialResult[]>;
  /** Two versions on the whole default run. */
  compare(before: Skill, after: Skill): Promise<RunComparison>;
}

export interface Subject {
  skill: Skill;
  lost: Defeats['lost'];
}

/** Plays only the seeds that the skill has met, so that the rematch's fresh ones stay fresh. */
export async function withPrivatePlay<T>(
  store: Store,
  { skill, lost }: Subject,
  options: TryOptions,
  use: (play: PrivatePlay) => Promise<T>,
): Promise<T> {
  const first = findFirstDefeat(store, lost[0].id);
  const versions = { skill, original: first === lost[0].id ? skill : await loadSkill(store, first) };
  const folder = leaseScratch(store);
  let hasBegun = false;
  try {
    const { plan, known } = await planPlays(store, lost, versions, options);
    const { isolation, allowHosts = [] } = plan.settings;
    // Nobody has approved these commands yet, so they get neither the user's own permissions nor a real service.
    const settings = { ...plan.settings, home: join(folder, 'store'), isolation: undefined, allowHosts: [] };
    const secrecy = { ...plan.secrecy, hidden: [...plan.secrecy.hidden, folder, store.home] };
    const begin = (services: MatchServices, playable: Plan): Promise<T> => {
      hasBegun = true;
      const { lacksSandbox, host } = services.workspaces;
      const isAlike = isolation !== 'none' && allowHosts.length === 0;
      const reused = known.filter(({ sandbox }) => isAlike && sandbox === host.sandbox.name);
      const play = preparePlay(services, playable, reused, { ...options, ...versions });
      const records = joinRecords(services.store, rejudgeEvents(store));
      return use({
        ...versions,
        isComplete: !lacksSandbox,
        untried: describeUntried(playable, lacksSandbox, allowHosts),
        play,
        compare: async (before, after) => compareRuns(await play(before), await play(after), records),
      });
    };
    return await withServices({ ...plan, settings, secrecy }, begin, store);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (hasBegun || !(error instanceof CrashtestError)) throw error;
    // What is missing may be put right before the rematch.
    const untried = [`The patch could not be tried. ${error.message}`];
    const compare = async (): Promise<RunComparison> => compareRuns([], [], store);
    return await use({ ...versions, isComplete: false, untried, play: async () => [], compare });
  } finally {
    store.release(folder);
  }
}

/** The default run, and any other trial that the dummy lost, as in an earlier rematch. */
async function planPlays(
  store: Store,
  lost: Subject['lost'],
  versions: Pick<PrivatePlay, 'skill' | 'original'>,
  { planner, signal }: TryOptions,
): Promise<Pick<DefaultRun, 'plan' | 'known'>> {
  const { plan, known } = await planDefaultRun(store, lost[0].id, versions, { planner, signal });
  const own = lost.filter(({ agent }) => agent === 'dummy');
  const dealt = plan.trials.map(toTrialKey);
  const others: Plan[] = [];
  for (const { id } of own.filter((trial) => !dealt.includes(toTrialKey(trial))))
    others.push(await planAgain(store, id, versions, { planner, signal }));
  const joined = joinPlans([plan, ...others]);
  const trials = grouped(joined.trials, toTrialKey).map(([trial]) => trial);
  return { plan: { ...joined, trials }, known: [...known, ...own] };
}

function preparePlay(
  services: MatchServices,
  plan: Plan,
  reused: readonly TrialResult[],
  { skill, original, signal, onTrying }: TryOptions & Pick<PrivatePlay, 'skill' | 'original'>,
): PrivatePlay['play'] {
  const results = new Map<string, TrialResult>();
  const keep = (trials: readonly TrialResult[]): void => {
    for (const trial of trials) results.set(`${trial.skillHash} ${toTrialKey(trial)}`, { ...trial, place: undefined });
  };
  keep(reused);
  const patches = new Set<string>();
  return async (version, cards) => {
    signal?.throwIfAborted();
    const { hash } = version.snapshot;
    const wanted = plan.trials.filter(({ card }) => cards?.has(card.id) ?? true);
    const missing = wanted.filter((spec) => !results.has(`${hash} ${toTrialKey(spec)}`));
    if (missing.length > 0) {
      const isPatch = hash !== skill.snapshot.hash;
      const name = isPatch ? `candidate ${[...patches.add(hash)].indexOf(hash) + 1}` : `${skill.name} as it is`;
      const more = missing.length < wanted.length ? 'more ' : cards ? 'lost ' : '';
      onTrying?.(`Trying ${name} on ${counted(missing.length, `${more}card`)}`);
      const trials = missing.map((spec) => addMentions({ ...spec, skill: version, unpatched: original }));
      keep((await playTrials(services, { ...plan, trials })).trials);
      signal?.throwIfAborted();
    }
    return wanted.flatMap((spec) => results.get(`${hash} ${toTrialKey(spec)}`) ?? []);
  };
}

function joinRecords(own: RecordReader, others: RecordReader): RecordReader {
  return {
    events<Body extends EventBody>(id: string) {
      const events = own.events<Body>(id);
      return events.length > 0 ? events : others.events<Body>(id);
    },
    blob: (hash) => own.blob(hash) ?? others.blob(hash),
    wrote: (id) => own.wrote?.(id) ?? false,
  };
}

function describeUntried({ skipped }: Plan, lacksSandbox: boolean, hosts: readonly string[]): string[] {
  const cards = [...new Set(skipped.map(({ card }) => card))];
  return [
    lacksSandbox && 'There is no sandbox, so only plain git commands were tried.',
    cards.length > 0 && `Not tried, since they can't be played here: ${listed(cards, 10)}.`,
    hosts.length > 0 && `It was tried without ${listed(hosts)}, which only an approved patch may reach.`,
  ].filter((note) => note !== false);
}
