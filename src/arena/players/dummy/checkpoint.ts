import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { copyInto } from '../../../system/copy.ts';
import { removeTree, statOf } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { Setting, Stage } from '../../workspace/prepare.ts';

const PARTS = ['src', 'git', 'home', 'tmp'] as const;

/**
 * Lets a conditional command run in the real workspace and be undone. A separate machine would have other paths, which
 * the skill's own variables would not follow. Most such commands change nothing, and then nothing is copied.
 */
export class Checkpoint {
  private readonly stage: Stage;
  private readonly setting: Setting;
  private folder: string | undefined;
  private stamp = '';
  private stopped: string[] = [];

  constructor(stage: Stage, setting: Setting) {
    this.stage = stage;
    this.setting = setting;
  }

  async save(): Promise<void> {
    if (this.folder && this.stamp === this.currentStamp()) return;
    this.discard();
    this.stopped = this.stage.machine.services?.stopped ?? [];
    this.folder = this.setting.scratch.newFolder();
    await copyInto(
      PARTS.map((part) => this.stage.machine.path(part)),
      this.folder,
      this.setting.signal,
    );
    this.stamp = this.currentStamp();
  }

  async restore(): Promise<void> {
    const { folder, stage } = this;
    if (!folder || this.stamp === this.currentStamp()) return;
    for (const part of PARTS) removeTree(stage.machine.path(part));
    await copyInto(
      PARTS.map((part) => join(folder, part)),
      stage.machine.root,
      this.setting.signal,
    );
    if (stage.machine.services) stage.machine.services.stopped = this.stopped;
    await stage.observer.frame('restoring');
    this.stamp = this.currentStamp();
  }

  discard(): void {
    if (this.folder) removeTree(this.folder);
  }

  private currentStamp(): string {
    return [this.stage.observer.changes, ...unframed(this.stage.machine).map((path) => statOf(path)?.ctimeMs)].join();
  }
}

/** What frames don't show, but later commands would feel. */
function unframed(machine: Machine): string[] {
  const inGit = ['config', 'info/exclude', 'MERGE_HEAD', 'rebase-merge', 'worktrees'].map((name) =>
    join(machine.workspace, '.git', name),
  );
  return [
    ...inGit,
    machine.workspace,
    machine.path('src'),
    ...treeOf(machine.path('home')),
    ...treeOf(machine.path('tmp')),
  ];
}

function treeOf(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    const inside = entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? treeOf(path) : [path];
    });
    return [folder, ...inside];
  } catch {
    // The skill may have removed the folder, or made it unreadable.
    return [folder];
  }
}
