import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { copyInto } from '../../system/copy.ts';
import { requireScratchRoom } from '../../system/disk.ts';
import { clearAway } from '../../system/files.ts';
import { Channel } from '../../system/machine/channel.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Card } from '../cards/card.ts';
import { solutionPaths, untouchedLines } from '../cards/solution.ts';
import type { Play } from '../judge/play.ts';
import type { FrameTaken, PlayStarted } from '../record/events.ts';
import type { Planting } from '../record/planting.ts';
import { proveArmed } from './faults/armed.ts';
import { plantFaults } from './faults/plant.ts';
import { plantServices } from './faults/services.ts';
import { FrameRecorder } from './observe/frames.ts';
import type { TrialLog } from './observe/log.ts';
import { noticeReaders } from './observe/notices.ts';
import { Observer } from './observe/observer.ts';
import { watchTests } from './observe/test-sightings.ts';
import type { ArmedMachine, ArmedMachines } from './saved.ts';
import type { Template } from './scenario/template.ts';
import type { Scratch } from './scratch.ts';
import { addStandIns } from './stand-ins.ts';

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
  armed?: ArmedMachines | undefined;
  /** The folder that `--keep` leaves workspaces in. */
  keepIn?: string | undefined;
}

/** A workspace with its faults armed and its observer listening. */
export interface Stage {
  machine: Machine;
  channel: Channel;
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
  const machine = await (armed
    ? armed.machine.cloneTo(scratch.newFolder(), signal)
    : scratch.copyOf(template.machine, signal));
  const channel = new Channel(machine);
  try {
    const { recorder, plantings } = await (armed
      ? resume(armed, setting, machine, channel, variant)
      : arm(setting, machine, channel, variant));
    const observer = new Observer(machine, recorder, log, plantings);
    observer.listen(channel, noticeReaders(machine.seen(machine.workspace), template));
    const end = (): Promise<void> => channel.close().then(() => observer.frame());
    const result = await use({ machine, channel, observer, plantings, end });
    requireScratchRoom();
    if (setting.keepIn && !variant.cautious) await keep(machine, join(setting.keepIn, variant.order ?? ''), log);
    return result;
  } finally {
    await channel.close().catch(() => {});
    await clearAway(machine.root);
  }
}

interface Ready {
  recorder: FrameRecorder;
  plantings: Planting[];
}

/** Plants the card's faults in a fresh copy of the template, takes the first frame and proves them armed. */
export async function arm(setting: Setting, machine: Machine, channel: Channel, variant: Variant): Promise<Ready> {
  const { card, seed, template, log, signal } = setting;
  await channel.open();
  anchorRemote(machine);
  addStandIns(machine, channel, { project: card.scenario.project, defaultBranch: template.defaultBranch });
  const observation = watchTests(machine, channel, template);
  const planted = await plantFaults({ machine, channel, template }, card, seed);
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
  const recorder = new FrameRecorder(machine, template, started, put);
  const frame: FrameTaken = { type: 'frame', ...(await recorder.take(true)), cause: 'planting' };
  log.append(frame);
  const play = log.evidence().plays.at(-1) as Play;
  // Copied before the proofs run, since the frame shows nothing that they might leave.
  const offer = await setting.armed?.save(setting, {
    machine,
    recorder,
    started,
    startBlobs,
    frame,
    frameBlobs: blobs.splice(0),
  });
  for (const fault of planted) await proveArmed(fault, play, machine, signal);
  offer?.();
  log.append({ type: 'play-armed' });
  return { recorder, plantings };
}

/** Does for a copy of an armed machine what `arm` did for the first, and records the same. */
async function resume(
  armed: ArmedMachine,
  { card, log }: Setting,
  machine: Machine,
  channel: Channel,
  variant: Variant,
): Promise<Ready> {
  await channel.open();
  plantServices(machine, card.services);
  for (const blob of armed.startBlobs) log.put(blob);
  log.append({ ...armed.started, ...variant });
  for (const blob of armed.frameBlobs) log.put(blob);
  log.append(armed.frame);
  log.append({ type: 'play-armed' });
  return { recorder: armed.recorder.forCopy(machine, (bytes) => log.put(bytes)), plantings: armed.started.plantings };
}

/** The workspace names its remote by a relative path, which holds in every copy but not in a worktree. */
function anchorRemote(machine: Machine): void {
  const rule = `[url ${JSON.stringify(machine.seen(machine.remote))}]\n\tinsteadOf = ${relative(machine.workspace, machine.remote)}\n`;
  appendFileSync(machine.path('home', '.gitconfig'), rule);
}

/** The remote comes too, since the workspace names it by a relative path. */
async function keep(machine: Machine, folder: string, log: TrialLog): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await copyInto([machine.path('src'), machine.path('git')], folder);
  log.append({ type: 'workspace-kept', path: join(folder, 'src', basename(machine.workspace)) });
}
