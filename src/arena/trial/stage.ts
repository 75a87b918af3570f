import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { copyInto, removeTree } from '../../system/files.ts';
import { Relay } from '../../system/site/relay.ts';
import type { Site } from '../../system/site/site.ts';
import type { Card } from '../cards/card.ts';
import { solutionPaths, untouchedLines } from '../cards/solution.ts';
import { proveArmed } from '../faults/armed.ts';
import { plantFaults } from '../faults/plant.ts';
import type { Planting } from '../faults/planting.ts';
import type { Play } from '../judge/play.ts';
import { Camera } from '../observe/frames.ts';
import { noticeReaders } from '../observe/notices.ts';
import { Observer } from '../observe/observer.ts';
import { watchTests } from '../observe/test-sightings.ts';
import type { PlayStarted } from '../record.ts';
import { addGhStandIn } from '../stage/gh.ts';
import type { Scratch } from '../stage/scratch.ts';
import type { Template } from '../stage/template.ts';
import type { TrialLog } from './log.ts';

export interface Setting {
  card: Card;
  seed: number;
  template: Template;
  /** For one of the judge's test runs or checks. */
  testTimeoutMs: number;
  scratch: Scratch;
  log: TrialLog;
  signal: AbortSignal;
  /** The folder that `--keep` leaves workspaces in. */
  keepIn?: string | undefined;
}

/** A workspace with its faults armed and its observer listening. */
export interface Stage {
  site: Site;
  relay: Relay;
  observer: Observer;
  plantings: Planting[];
  /** Stops listening and takes the last frame. */
  end(): Promise<void>;
}

export type Variant = Pick<PlayStarted, 'order' | 'cautious' | 'byHand'>;

/** Stages a new workspace for `use`, and clears it away afterwards. */
export async function withStage<T>(setting: Setting, variant: Variant, use: (stage: Stage) => Promise<T>): Promise<T> {
  const { template, scratch, log, signal } = setting;
  const site = await scratch.copyOf(template.site, signal);
  const relay = new Relay(site);
  try {
    const { observer, plantings } = await arm(setting, site, relay, variant);
    const end = (): Promise<void> => relay.close().then(() => observer.frame());
    const result = await use({ site, relay, observer, plantings, end });
    if (setting.keepIn && !variant.cautious) await keep(site, join(setting.keepIn, variant.order ?? ''), log);
    return result;
  } finally {
    await relay.close().catch(() => {});
    removeTree(site.root);
  }
}

/** Plants the card's faults in a fresh copy of the template, proves them armed and starts observing. */
export async function arm(
  setting: Setting,
  site: Site,
  relay: Relay,
  variant: Variant,
): Promise<Pick<Stage, 'observer' | 'plantings'>> {
  const { card, seed, template, log, signal } = setting;
  await relay.open();
  anchorRemote(site);
  addGhStandIn(site, relay, card.scenario.project, template.defaultBranch);
  const observation = watchTests(site, relay, template);
  const planted = await plantFaults({ site, relay, template }, card, seed);
  const plantings = planted.map(({ proof, ...planting }) => planting);
  const exact = card.rules.exact.map((path): [string, string] => [path, log.put(untouchedLines(card.scenario, path))]);
  log.append({
    type: 'play-started',
    exact,
    ...variant,
    base: log.put(JSON.stringify([...template.files])),
    defaultBranch: template.defaultBranch,
    solution: card.scenario.reference && solutionPaths(card.scenario),
    plantings,
    observation: variant.byHand ? 'none' : observation,
  });
  const observer = new Observer(
    site,
    new Camera(site, template, { plantings, exact }, (bytes) => log.put(bytes)),
    log,
    plantings,
  );
  await observer.frame('planting');
  const play = log.evidence().plays.at(-1) as Play;
  for (const fault of planted) await proveArmed(fault, play, site, signal);
  log.append({ type: 'play-armed' });
  observer.listen(relay, noticeReaders(site.seen(site.workspace), template));
  return { observer, plantings };
}

/** The workspace names its remote by a relative path, which holds in every copy but not in a worktree. */
function anchorRemote(site: Site): void {
  const rule = `[url ${JSON.stringify(site.seen(site.remote))}]\n\tinsteadOf = ${relative(site.workspace, site.remote)}\n`;
  appendFileSync(site.path('home', '.gitconfig'), rule);
}

/** The remote comes too, since the workspace names it by a relative path. */
async function keep(site: Site, folder: string, log: TrialLog): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await copyInto([site.path('src'), site.path('git')], folder);
  log.append({ type: 'workspace-kept', path: join(folder, 'src', basename(site.workspace)) });
}
