import { Channel } from '../../system/machine/channel.ts';
import { type Host, Machine } from '../../system/machine/machine.ts';
import { Session } from '../../system/machine/session.ts';
import type { Card } from '../cards/card.ts';
import { attachServices } from './faults/services.ts';
import { FrameRecorder } from './observe/frames.ts';
import { plantCard } from './prepare.ts';
import { SavedWorkspaces } from './saved.ts';
import { type TemplateOptions, Templates } from './scenario/templates.ts';
import { copyMachine, type Scratch } from './scratch.ts';
import { Workspace } from './workspace.ts';

export interface WorkspaceOptions extends TemplateOptions {
  /** The store's folder. */
  home: string;
  /** No sandbox works, and the user did not say that they can do without one. */
  lacksSandbox: boolean;
}

/** The one way to get a workspace. */
export class Workspaces {
  readonly host: Host;
  readonly templates: Templates;
  readonly lacksSandbox: boolean;
  private readonly saved: SavedWorkspaces;
  private readonly signal: AbortSignal;
  /** Sandboxes whose folders are empty again. Using one costs far less than starting another. */
  private readonly idle: Session[] = [];

  constructor(
    readonly scratch: Scratch,
    options: WorkspaceOptions,
  ) {
    this.host = scratch.host;
    this.templates = new Templates(scratch, options);
    this.lacksSandbox = options.lacksSandbox;
    this.saved = new SavedWorkspaces(scratch, options.home, options.signal);
    this.signal = options.signal;
  }

  /** A new workspace, armed as the seed says. With `elsewhere`, it is made in that folder and for that host. */
  async prepare(card: Card, seed: number, elsewhere?: { root: string; host: Host }): Promise<Workspace> {
    const { signal } = this;
    const host = elsewhere?.host ?? this.host;
    const session = (!elsewhere && this.idle.pop()) || new Session(elsewhere?.root ?? this.scratch.newFolder(), signal);
    const { root } = session;
    const entry = elsewhere ? undefined : this.saved.find(card, seed, this.templates.countSpareFiles(card));
    const saved = await entry?.copyTo(root, card.scenario.project);
    if (saved) {
      const machine = new Machine(host, root, card.scenario.project);
      Object.assign(machine.env, saved.env);
      attachServices(machine, saved.opening.started.plantings);
      const recorder = FrameRecorder.restore(machine, saved.opening.started, saved.recorder);
      const channel = await openChannel(machine);
      return new Workspace({ machine, channel, recorder, opening: saved.opening }, session, this.idle);
    }
    const template = await this.templates.of(card);
    const machine = await copyMachine(template.machine, root, host, signal);
    const channel = await openChannel(machine);
    try {
      const { prove, ...parts } = await plantCard({ machine, channel, template }, card, seed);
      await (entry ? entry.save(parts, () => prove(signal)) : prove(signal));
      return new Workspace(parts, session, this.idle);
    } catch (error) {
      await channel.close().catch(() => {});
      throw error;
    }
  }
}

async function openChannel(machine: Machine): Promise<Channel> {
  const channel = new Channel(machine);
  await channel.open();
  return channel;
}
