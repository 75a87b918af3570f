import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type FSWatcher, watch } from 'chokidar';
import { isClutter, isDependencyFolder } from '../../skills/names.ts';
import { CrashtestError, codeOf, messageOf } from '../../system/errors.ts';
import { isInside } from '../../system/paths.ts';

/** One save can be several writes and renames. */
const QUIET_MS = 150;

/** A file that is written all the time must not put a run off for ever. */
const MAX_WAITS = 10;

/** What editors write while the user is still typing, and our own drafts. */
const SCRATCH = /^(\..*\.sw.|.*~|\.#.*|#.*#|\.crashtest-.*\.part)$/;

/** The changes to some files and folders, in batches. */
export class Saves {
  private readonly watcher: FSWatcher;
  private readonly paths = new Set<string>();
  private events = 0;
  private failure: unknown;
  private wake = (): void => {};

  /** All paths are absolute. A target need not exist. */
  static async of(targets: readonly string[], except: readonly string[]): Promise<Saves> {
    const saves = new Saves(targets, except);
    await new Promise<void>((resolve) => saves.watcher.once('ready', resolve));
    return saves;
  }

  private constructor(targets: readonly string[], except: readonly string[]) {
    // A target is watched from its parent, because an editor or git may replace it.
    const parents = [...new Set(targets.map(dirname))];
    const ignored = (path: string): boolean => {
      if (targets.some((target) => isInside(path, target))) return false;
      const name = basename(path);
      if (isClutter(name) || isDependencyFolder(name) || SCRATCH.test(name) || except.includes(path)) return true;
      return !targets.some((target) => isInside(target, path));
    };
    this.watcher = watch(parents, { ignored, ignoreInitial: true, ignorePermissionErrors: true })
      .on('all', (_, path) => {
        this.paths.add(path);
        this.events++;
        this.wake();
      })
      .on('error', (error) => {
        // A link that loops is the importer's to report.
        if (codeOf(error) !== 'ELOOP') this.failure = error;
        this.wake();
      });
  }

  /** The paths that changed since the last call, once they have settled. It returns early when `signal` aborts. */
  async next(signal: AbortSignal): Promise<string[]> {
    const abort = (): void => this.wake();
    signal.addEventListener('abort', abort);
    while (this.paths.size === 0 && !signal.aborted && !this.failure) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    signal.removeEventListener('abort', abort);
    if (this.failure) {
      throw new CrashtestError('watch-failed', `Could not watch for saves: ${messageOf(this.failure)}.`, {
        next: "Name the skill's own folder, or raise the system's limit on watched files.",
        cause: this.failure,
      });
    }
    for (let waits = 0, seen = -1; seen !== this.events && waits < MAX_WAITS && !signal.aborted; waits++) {
      seen = this.events;
      await sleep(QUIET_MS);
    }
    const paths = [...this.paths];
    this.paths.clear();
    return paths;
  }

  close(): Promise<void> {
    return this.watcher.close();
  }
}
