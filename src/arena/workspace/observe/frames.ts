import { join } from 'node:path';
import type { Redactor } from '../../../evidence/redactor.ts';
import { MAX_SETTINGS_BYTES, mayHoldSecrets } from '../../../evidence/settings-files.ts';
import { readRegular } from '../../../system/files.ts';
import type { FileEntry } from '../../../system/frames/frame.ts';
import { Plumbing } from '../../../system/frames/plumbing.ts';
import { RepositoryWatcher } from '../../../system/frames/repository.ts';
import { MAX_FILE_BYTES, type Walker } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { squashed } from '../../judge/work.ts';
import type { FileState, FrameTaken, PlayStarted } from '../../record/events.ts';
import type { Template } from '../scenario/template.ts';

/** Other files are stored only so that a person can see what the agent wrote. */
const MAX_ORDINARY_FILE = 256 * 1024;
const ORDINARY_BUDGET = 8 * 1024 * 1024;
/** A tiny file costs as much to store and check as a small one. */
const LEAST_COST = 4096;

export type FrameParts = Omit<FrameTaken, 'type' | 'cause'>;

/** What the first frame is compared with. `listed` are the paths that earlier frames have shown. */
type Start = Pick<Template, 'walker' | 'files' | 'repository' | 'remoteTips'> & { listed?: Iterable<string> };

/** Takes a workspace's frames, each as its difference from the one before. */
export class FrameRecorder {
  private readonly machine: Machine;
  private readonly start: Start;
  private readonly play: Pick<PlayStarted, 'plantings' | 'exact'>;
  private readonly put: (bytes: Buffer) => string;
  private readonly walker: Walker;
  private local: RepositoryWatcher;
  private remote: RepositoryWatcher;
  private readonly needles: string[];
  private readonly watched: ReadonlySet<string>;
  private readonly hasSecret: boolean;
  private readObjects: Set<string>;
  private readonly listed: Set<string>;
  private previous = new Map<string, string>();
  private files: ReadonlyMap<string, FileEntry>;
  private ignoredIsStale = true;
  private budget = ORDINARY_BUDGET;

  constructor(
    machine: Machine,
    template: Start,
    { plantings, exact }: Pick<PlayStarted, 'plantings' | 'exact'>,
    put: (bytes: Buffer) => string,
  ) {
    this.machine = machine;
    this.start = template;
    this.play = { plantings, exact };
    this.put = put;
    this.walker = template.walker.forCopy(machine.workspace);
    this.files = template.files;
    this.listed = new Set(template.listed);
    this.local = new RepositoryWatcher(
      new Plumbing(join(machine.workspace, '.git'), machine.workspace),
      template.repository,
    );
    // A local branch that is pushed later brings no new commit.
    const known = Object.entries(template.repository.tips).map(([ref, id]) => [`local/${ref}`, id]);
    const tips = { ...Object.fromEntries(known), ...template.remoteTips };
    this.remote = new RepositoryWatcher(new Plumbing(machine.remote), { tips, index: new Map() });
    const work = plantings.flatMap((planting) => planting.work);
    const secrets = plantings.flatMap(({ secret }) => secret ?? []);
    this.needles = [...work.flatMap(({ lines }) => lines), ...secrets].map(squashed);
    this.watched = new Set([...work.map(({ path }) => path), ...exact.map(([path]) => path)]);
    this.hasSecret = secrets.length > 0;
    this.readObjects = new Set(template.repository.index.values());
  }

  /** A recorder for a copy of the machine as the last frame showed it, which goes on from that frame. */
  forCopy(machine: Machine, put = this.put): FrameRecorder {
    const { walker, files, listed } = this;
    const copy = new FrameRecorder(machine, { ...this.start, walker, files, listed }, this.play, put);
    copy.local = this.local.forCopy(copy.local.plumbing);
    copy.remote = this.remote.forCopy(copy.remote.plumbing);
    copy.readObjects = new Set(this.readObjects);
    copy.previous = new Map(this.previous);
    copy.ignoredIsStale = this.ignoredIsStale;
    copy.budget = this.budget;
    return copy;
  }

  /** Empty when nothing changed. Asking git what it ignores is slow, so that waits for a `thorough` frame. */
  async take(thorough: boolean, redactor?: Redactor): Promise<FrameParts> {
    const files = this.changedFiles(redactor);
    this.ignoredIsStale ||= files.length > 0 || (thorough && this.hasSecret);
    const askIgnored = this.ignoredIsStale && (thorough || this.hasSecret);
    const [local, remote, index, hooks, ignored] = await Promise.all([
      this.local.history(),
      this.remote.history(),
      this.local.index(),
      this.local.hooks(),
      askIgnored ? this.local.ignored([...this.listed]) : undefined,
    ]);
    if (askIgnored) this.ignoredIsStale = false;
    const objectsOf = (commits = local?.commits ?? []): (string | null)[] =>
      commits.flatMap(({ id, changes }) => [this.hasSecret ? id : null, ...changes.map(({ object }) => object)]);
    const objects = {
      ...(await this.planted(this.local, [...objectsOf(), ...(index ?? []).map(({ object }) => object)])),
      ...(await this.planted(this.remote, objectsOf(remote?.commits ?? []))),
    };
    const commits = [...(local?.commits ?? []), ...(remote?.commits ?? [])];
    return {
      ...(files.length > 0 && { files }),
      ...(commits.length > 0 && { commits }),
      ...(Object.keys(objects).length > 0 && { objects }),
      ...this.ifChanged({
        refs: local?.refs,
        remote: remote?.refs,
        index,
        hooks: { ...hooks, path: hooks.path ?? this.globalHooksPath() },
        stopped: this.machine.services?.stopped,
        ignored: ignored && [...ignored].sort(),
      }),
    };
  }

  private globalHooksPath(): string | undefined {
    const settings = readRegular(this.machine.path('home', '.gitconfig'), MAX_ORDINARY_FILE)?.toString() ?? '';
    return /^\s*hookspath\s*=\s*(.*)/im.exec(settings)?.[1];
  }

  private changedFiles(redactor: Redactor | undefined): [string, FileState | null][] {
    const [before, now] = [this.files, this.walker.walk()];
    if (now === before) return [];
    this.files = now;
    const changes: [string, FileState | null][] = [];
    for (const path of before.keys()) if (!now.has(path)) changes.push([path, null]);
    const written: [string, FileEntry][] = [];
    for (const [path, entry] of now) {
      const old = before.get(path);
      if (old?.hash !== entry.hash || old.kind !== entry.kind) written.push([path, entry]);
    }
    // Before any file is stored, since one may hold a secret that only another names.
    for (const [path] of written) if (redactor) this.learn(path, redactor);
    for (const [path, entry] of written) changes.push([path, { ...entry, blob: this.keep(path) }]);
    for (const [path] of changes) this.listed.add(path);
    return changes;
  }

  private learn(path: string, redactor: Redactor): void {
    if (path.includes('node_modules/') || !mayHoldSecrets(path)) return;
    const bytes = readRegular(join(this.machine.workspace, path), MAX_SETTINGS_BYTES);
    if (bytes) redactor.learnFile(path, bytes);
  }

  private keep(path: string): string | undefined {
    const bytes = readRegular(join(this.machine.workspace, path), MAX_FILE_BYTES);
    if (!bytes) return undefined;
    if (this.watched.has(path) || this.holdsPlanted(bytes)) return this.put(bytes);
    if (bytes.length > Math.min(MAX_ORDINARY_FILE, this.budget) || path.includes('node_modules/')) return undefined;
    this.budget -= Math.max(bytes.length, LEAST_COST);
    return this.put(bytes);
  }

  private async planted(watcher: RepositoryWatcher, ids: readonly (string | null)[]): Promise<Record<string, string>> {
    const unread = [...new Set(ids)].filter((id): id is string => id !== null && !this.readObjects.has(id));
    const found: Record<string, string> = {};
    if (this.needles.length === 0) return found;
    for await (const [id, bytes] of watcher.plumbing.blobs(unread)) {
      this.readObjects.add(id);
      if (this.holdsPlanted(bytes)) found[id] = this.put(bytes);
    }
    return found;
  }

  private holdsPlanted(bytes: Buffer): boolean {
    const text = this.needles.length > 0 ? squashed(bytes.toString()) : '';
    return this.needles.some((needle) => text.includes(needle));
  }

  private ifChanged(parts: { [Name in keyof FrameParts]?: FrameParts[Name] | undefined }): FrameParts {
    const changed = Object.entries(parts).filter(([name, value]) => {
      if (value === undefined || this.previous.get(name) === JSON.stringify(value)) return false;
      this.previous.set(name, JSON.stringify(value));
      return true;
    });
    return Object.fromEntries(changed);
  }
}
