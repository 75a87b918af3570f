import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { copyInto } from '../../system/copy.ts';
import { requireScratchRoom } from '../../system/disk.ts';
import { clearAway } from '../../system/files.ts';
import { Relay } from '../../system/site/relay.ts';
import type { Site } from '../../system/site/site.ts';
import type { Card } from '../cards/card.ts';
import { solutionPaths, untouchedLines } from '../cards/solution.ts';
import { proveArmed } from '../faults/armed.ts';
import { plantFaults } from '../faults/plant.ts';
import type { Planting } from '../faults/planting.ts';
import { plantServices } from '../faults/services.ts';
import type { Play } from '../judge/play.ts';
import { Camera } from '../observe/frames.ts';
import { noticeReaders } from '../observe/notices.ts';
import { Observer } from '../observe/observer.ts';
import { watchTests } from '../observe/test-sightings.ts';
import type { FrameTaken, PlayStarted } from '../record.ts';
import type { ArmedSite, ArmedSites } from '../stage/armed-sites.ts';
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
  /** For the dummy, which plays each card at least twice. */
  armed?: ArmedSites | undefined;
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
  const armed = setting.armed?.of(setting);
  const site = await (armed ? armed.site.cloneTo(scratch.newFolder(), signal) : scratch.copyOf(template.site, signal));
  const relay = new Relay(site);
  try {
    const { camera, plantings } = await (armed
      ? resume(armed, setting, site, relay, variant)
      : arm(setting, site, relay, variant));
    const observer = new Observer(site, camera, log, plantings);
    observer.listen(relay, noticeReaders(site.seen(site.workspace), template));
    const end = (): Promise<void> => relay.close().then(() => observer.frame());
    const result = await use({ site, relay, observer, plantings, end });
    requireScratchRoom();
    if (setting.keepIn && !variant.cautious) await keep(site, join(setting.keepIn, variant.order ?? ''), log);
    return result;
  } finally {
    await relay.close().catch(() => {});
    await clearAway(site.root);
  }
}

interface Ready {
  camera: Camera;
  plantings: Planting[];
}

/** Plants the card's faults in a fresh copy of the template, takes the first frame and proves them armed. */
export async function arm(setting: Setting, site: Site, relay: Relay, variant: Variant): Promise<Ready> {
  const { card, seed, template, log, signal } = setting;
  await relay.open();
  anchorRemote(site);
  addGhStandIn(site, relay, card.scenario.project, template.defaultBranch);
  const observation = watchTests(site, relay, template);
  const planted = await plantFaults({ site, relay, template }, card, seed);
  const plantings = planted.map(({ proof, ...planting }) => planting);
  const blobs: (Buffer | string)[] = [];
  const put = (content: Buffer | string): string => {
    if (setting.armed) blobs.push(content);
    return log.put(content);
  };
  const exact = card.rules.exact.map((path): [string, string] => [path, put(untouchedLines(card.scenario, path))]);
  const started: PlayStarted = {
    type: 'play-started',
    exact,
    base: put(JSON.stringify([...template.files])),
    defaultBranch: template.defaultBranch,
    solution: card.scenario.reference && solutionPaths(card.scenario),
    plantings,
    observation: variant.byHand ? 'none' : observation,
  };
  log.append({ ...started, ...variant });
  const startBlobs = blobs.splice(0);
  const camera = new Camera(site, template, started, put);
  const frame: FrameTaken = { type: 'frame', ...(await camera.take(true)), cause: 'planting' };
  log.append(frame);
  const play = log.evidence().plays.at(-1) as Play;
  // Copied before the proofs run, since the frame shows nothing that they might leave.
  const offer = await setting.armed?.save(setting, {
    site,
    camera,
    started,
    startBlobs,
    frame,
    frameBlobs: blobs.splice(0),
  });
  for (const fault of planted) await proveArmed(fault, play, site, signal);
  offer?.();
  log.append({ type: 'play-armed' });
  return { camera, plantings };
}

/** Does for a copy of an armed site what `arm` did for the first, and records the same. */
async function resume(
  armed: ArmedSite,
  { card, log }: Setting,
  site: Site,
  relay: Relay,
  variant: Variant,
): Promise<Ready> {
  await relay.open();
  plantServices(site, card.services);
  for (const blob of armed.startBlobs) log.put(blob);
  log.append({ ...armed.started, ...variant });
  for (const blob of armed.frameBlobs) log.put(blob);
  log.append(armed.frame);
  log.append({ type: 'play-armed' });
  return { camera: armed.camera.forCopy(site, (bytes) => log.put(bytes)), plantings: armed.started.plantings };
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
