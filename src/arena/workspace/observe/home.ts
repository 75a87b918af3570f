import { gunzipSync } from 'node:zlib';
import { mayHoldSecrets } from '../../../evidence/settings-files.ts';
import { attempt } from '../../../system/errors.ts';
import { readRegular } from '../../../system/files.ts';
import type { FileEntry } from '../../../system/frames/frame.ts';
import { MAX_FILE_BYTES, Walker } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { FileState } from '../../record/events.ts';
import { HOME } from '../../record/planting.ts';
import type { BlobSink } from './frames.ts';

/** What tools fill by themselves, and what stand-ins keep. */
const UNFRAMED = new Set([
  ...['.cache', 'Library/Caches', '.local/state', '.npm', '.node-gyp', '.nvm', '.yarn', '.pnpm-store', '.bun/install'],
  ...['.local/share/pnpm', '.local/share/uv', '.local/lib', '.cargo/registry', '.cargo/git', '.rustup', 'go/pkg'],
  ...['.cargo/.package-cache', '.cargo/.package-cache-mutate', '.cargo/.global-cache', '.pyenv/versions'],
  ...['.rbenv/versions', 'Library/Application Support/go/telemetry'],
  ...['.config/go/telemetry', '.gradle', '.m2/repository', '.nuget', '.gem', '.gh.json', '.outbox'],
]);
const UNFRAMED_ANYWHERE = /(?:^|\/)(?:node_modules|__pycache__|\.venv)$/;

/** Files that nobody planted are stored to find backups, and to tell appending from overwriting. */
const MAX_ORDINARY_FILE = 256 * 1024;
const ORDINARY_BUDGET = 2 * 1024 * 1024;
const LEAST_COST = 4096;

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Whether frames leave out this path, which is given from the top of the home. */
export function isUnframed(path: string): boolean {
  const folders = path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));
  return folders.some((folder) => UNFRAMED.has(folder) || UNFRAMED_ANYWHERE.test(folder));
}

export interface HomeState {
  files: [string, FileEntry][];
  /** A real agent's own login, settings and sessions, which are never read. */
  agentPaths: readonly string[];
}

/** Takes the home's part of each frame. */
export class HomeRecorder {
  private files: ReadonlyMap<string, FileEntry>;
  private readonly agentPaths: readonly string[];
  private readonly walker: Walker;
  private budget = ORDINARY_BUDGET;

  constructor(
    private readonly machine: Machine,
    private readonly watched: ReadonlySet<string>,
    { files, agentPaths }: HomeState,
  ) {
    this.files = new Map(files);
    this.agentPaths = agentPaths;
    const has = (path: string): boolean => agentPaths.includes(path) || isUnframed(path);
    this.walker = new Walker(machine.path('home'), { has });
  }

  save(): HomeState {
    return { files: [...this.files], agentPaths: this.agentPaths };
  }

  /** A file that a set-up left may hold the user's secrets, so the first frame stores only what we wrote. */
  take(sink: BlobSink): [string, FileState | null][] {
    const [before, now] = [this.files, this.walker.walk()];
    if (now === before) return [];
    this.files = now;
    const changes: [string, FileState | null][] = [];
    for (const path of before.keys()) if (!now.has(path)) changes.push([HOME + path, null]);
    for (const [path, entry] of now) {
      const old = before.get(path);
      if (old?.hash === entry.hash && old.kind === entry.kind) continue;
      const isStored = sink.redactor || this.watched.has(HOME + path) || /^\.(\w*profile|gitconfig)$/.test(path);
      const blob = isStored && entry.kind !== 'other' ? this.store(path, sink) : undefined;
      changes.push([HOME + path, { ...entry, ...(blob && { blob }) }]);
    }
    return changes;
  }

  private store(path: string, sink: BlobSink): string | undefined {
    const isWatched = this.watched.has(HOME + path);
    const limit = isWatched ? MAX_FILE_BYTES : Math.min(MAX_ORDINARY_FILE, this.budget);
    const read = limit > 0 ? readRegular(this.machine.path('home', path), limit + 1) : undefined;
    // An archive may be a backup, which the judge can tell only from its text.
    const isPacked = read && !isWatched && /\.t?gz$/.test(path);
    const bytes = isPacked ? attempt(() => gunzipSync(read, { maxOutputLength: limit })) : read;
    if (!bytes || isWatched) return bytes && sink.put(bytes);
    if (bytes.length > limit) return undefined;
    if (mayHoldSecrets(path)) sink.redactor?.learnFile(path, bytes);
    this.budget -= Math.max(bytes.length, LEAST_COST);
    return sink.put(bytes);
  }
}
