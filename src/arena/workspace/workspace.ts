import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { copyInto } from '../../system/copy.ts';
import { requireScratchRoom } from '../../system/disk.ts';
import { clearAway, emptyFolders } from '../../system/files.ts';
import type { Channel } from '../../system/machine/channel.ts';
import { MACHINE_PARTS, type Machine } from '../../system/machine/machine.ts';
import type { Session } from '../../system/machine/session.ts';
import type { FileState, FrameTaken, PlayStarted } from '../record/events.ts';
import { Copies } from './observe/copies.ts';
import type { FrameRecorder } from './observe/frames.ts';
import type { TrialLog } from './observe/log.ts';
import { noticeReaders } from './observe/notices.ts';
import { Observer } from './observe/observer.ts';
import { relinkWorktrees } from './worktrees.ts';

/** How a workspace begins, as plain JSON. */
export interface Opening {
  branch: string;
  testCommands: string[];
  started: PlayStarted;
  frame: FrameTaken;
  /** The blobs that those two events name, in base64. */
  blobs: Record<string, string>;
}

export type Parts = Pick<Workspace, 'machine' | 'channel' | 'recorder' | 'opening'>;

export type Variant = Pick<PlayStarted, 'order' | 'cautious' | 'further' | 'emptied' | 'byHand' | 'observation'>;

/** A machine whose faults are planted and proven, for one play. */
export class Workspace {
  readonly machine: Machine;
  readonly channel: Channel;
  readonly recorder: FrameRecorder;
  readonly opening: Opening;
  /** A lasting shell, for a player that wants one. */
  readonly session: Session;
  /** Where that waits for the next workspace, if it can. */
  private readonly idle: Session[];

  constructor({ machine, channel, recorder, opening }: Parts, session: Session, idle: Session[]) {
    this.session = session;
    this.idle = idle;
    this.machine = machine;
    this.channel = channel;
    this.recorder = recorder;
    this.opening = opening;
  }

  /** Each file as it was before any fault was planted. */
  readBase(): Map<string, FileState> {
    return new Map(JSON.parse(this.readBlob(this.opening.started.base).toString()));
  }

  /** Records the start of a play, and observes from there on. */
  observe(log: TrialLog, variant: Partial<Variant> = {}): Observer {
    const { started, frame, testCommands } = this.opening;
    // A blob that is scrubbed on its way in gets another hash.
    const put = (hash: string): string => log.put(this.readBlob(hash));
    const exact = started.exact.map(([path, blob]): [string, string] => [path, put(blob)]);
    log.append({ ...started, ...variant, exact, base: put(started.base) });
    const [files, home] = [frame.files, frame.home].map((listed) =>
      listed?.map(([path, file]): [string, FileState | null] => [
        path,
        file?.blob ? { ...file, blob: put(file.blob) } : file,
      ]),
    );
    const objects = frame.objects && Object.entries(frame.objects).map(([id, blob]) => [id, put(blob)]);
    log.append({
      ...frame,
      ...(files && { files }),
      ...(home && { home }),
      ...(objects && { objects: Object.fromEntries(objects) }),
    });
    log.append({ type: 'play-armed' });
    const observer = new Observer(this.machine, this.recorder, log, started.plantings);
    const workspace = this.machine.seen(this.machine.workspace);
    observer.listen(this.channel, noticeReaders(workspace, testCommands, new Copies(this.machine)));
    return observer;
  }

  /** Copies it to `folder` for `--keep`. The remote comes too, since the workspace names it by a relative path. */
  async keep(folder: string, log: TrialLog): Promise<void> {
    mkdirSync(folder, { recursive: true });
    await copyInto([this.machine.path('src'), this.machine.path('git')], folder);
    const [src, project] = [join(folder, 'src'), basename(this.machine.workspace)];
    relinkWorktrees(src, project, this.machine.seen(this.machine.path('src')), src);
    log.append({ type: 'workspace-kept', path: join(src, project) });
  }

  /** They start again with the next command. */
  async stopServices(): Promise<void> {
    if (this.machine.services) await this.session.close();
  }

  /** Clears the workspace away once `play` has ended. */
  async use<T>(play: (workspace: Workspace) => Promise<T>): Promise<T> {
    try {
      const result = await play(this);
      // On a full disk, what looks like the player's doing may not be.
      requireScratchRoom();
      return result;
    } finally {
      await this.channel.close().catch(() => {});
      await this.stopServices();
      if (this.session.isRunning) {
        await emptyFolders(MACHINE_PARTS.map((part) => this.machine.path(part)));
        this.idle.push(this.session);
      } else await clearAway(this.machine.root);
    }
  }

  private readBlob(hash: string): Buffer {
    return Buffer.from(this.opening.blobs[hash] ?? '', 'base64');
  }
}
