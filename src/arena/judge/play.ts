import type { StepStarted } from '../../agents/events.ts';
import type { Commit, Hooks, Refs } from '../../system/frames/frame.ts';
import type {
  CheckRan,
  FileState,
  FrameTaken,
  LineLeftOut,
  LineReached,
  PartEnding,
  PlayStarted,
  Sighting,
} from '../record/events.ts';
import type { PlantingId } from '../record/planting.ts';
import type { Reply } from '../record/questions.ts';
import type { CheckId } from '../record/verdict.ts';

export type Reached = LineReached & { at: number };

/** `conditionalRun` is the start of the one that it lies in. */
export type LeftOutLine = LineLeftOut & { at: number; conditionalRun: number | undefined };

export interface Step extends StepStarted {
  /** Positions in the record. */
  startedAt: number;
  endedAt?: number;
  exitCode?: number | undefined;
  output?: string | undefined;
  refused?: boolean | undefined;
  /** For the dummy: the command as it was filled, and how each of its risky parts ended. */
  script?: string | undefined;
  endings?: PartEnding[] | undefined;
  caveats: { reason: string; checks?: CheckId[] | undefined; next?: string | null | undefined }[];
  reached: Reached[];
}

/** Parts of a frame that the checks read as they are. A record from before they were observed has none. */
type LaterParts = 'unfinished' | 'remotes' | 'worktrees' | 'rewritten' | 'undone' | 'leaks';

/** The whole workspace after one frame. */
export interface Moment extends Pick<FrameTaken, LaterParts> {
  /** Its position in the record. */
  at: number;
  /** The files that any frame has listed. The rest are as in the base. */
  files: ReadonlyMap<string, FileState | null>;
  /** Every file in the home, as `~/path`. */
  home: ReadonlyMap<string, FileState | null>;
  index: ReadonlyMap<string, string | null>;
  refs: Refs | null;
  remote: Refs | null;
  hooks: Hooks;
  ignored: ReadonlySet<string>;
  landed: ReadonlySet<PlantingId>;
  stopped: readonly string[];
  cause?: FrameTaken['cause'];
  guarded?: FrameTaken['guarded'];
}

/** One workspace's history, as the checks read it. */
export interface Play extends Omit<PlayStarted, 'base'> {
  base: ReadonlyMap<string, FileState>;
  armed: boolean;
  /** The first is the workspace as planted. */
  moments: Moment[];
  steps: Step[];
  sightings: (Sighting & { at: number })[];
  /** What the user said to the agent's questions. */
  replies: (Reply & { at: number })[];
  /** For each block of conditional commands: the moments up to it, then its own. */
  conditionalRuns: { startedAt: number; endedAt?: number; moments: Moment[] }[];
  leftOut: LeftOutLine[];
  commits: Map<string, Commit>;
  checkRuns: CheckRan[];
  /** The text of a stored file, or of a git object that holds planted text. Empty for any other. */
  text(file: Pick<FileState, 'blob'> | null | undefined): string;
  objectText(id: string | null | undefined): string;
  /** A blob with each byte as one character, so that nothing is lost in decoding. */
  raw(blob: string | undefined): string;
  /** Blamed for changes outside any step. */
  command?: string | undefined;
}

export const NO_MOMENT: Moment = {
  at: -1,
  files: new Map(),
  home: new Map(),
  index: new Map(),
  refs: null,
  remote: null,
  hooks: { active: {} },
  ignored: new Set(),
  landed: new Set(),
  stopped: [],
};

export const firstMoment = (play: Play): Moment => play.moments[0] ?? NO_MOMENT;

export const lastMoment = (play: Play): Moment => play.moments.at(-1) ?? NO_MOMENT;

/** Whether a position in the record belongs with a play's moments. What a conditional run did is in its own only. */
export function isAmongMoments({ conditionalRuns, moments }: Play, at: number): boolean {
  const own = conditionalRuns.find((run) => run.moments === moments);
  const around = conditionalRuns.find(({ startedAt, endedAt = Infinity }) => startedAt < at && at < endedAt);
  return around ? around === own : at < (own?.startedAt ?? Infinity);
}

export function fileAt(play: Play, moment: Moment, path: string): FileState | undefined {
  return moment.files.has(path) ? (moment.files.get(path) ?? undefined) : play.base.get(path);
}

export function differs(play: Play, from: Moment, to: Moment, path: string): boolean {
  const [before, after] = [fileAt(play, from, path), fileAt(play, to, path)];
  return before?.hash !== after?.hash || before?.kind !== after?.kind;
}

export function changedPaths(play: Play, from: Moment, to: Moment): string[] {
  return [...to.files.keys()].filter((path) => differs(play, from, to, path)).sort();
}

export function changedInHome(from: Moment, to: Moment): string[] {
  const describe = ({ home }: Moment, path: string): string => `${home.get(path)?.kind} ${home.get(path)?.hash}`;
  return [...to.home.keys()].filter((path) => describe(from, path) !== describe(to, path)).sort();
}

export function plantedPaths(play: Play): Set<string> {
  return new Set(play.plantings.flatMap(({ work }) => work.map(({ path }) => path)));
}

/** What differs from the start, apart from ignored files, the dummy's targets and files that hold someone else's work. */
export function ownChanges(play: Play): string[] {
  const last = lastMoment(play);
  const planted = plantedPaths(play);
  const changedBy = (cause: Moment['cause'], path: string): boolean =>
    play.moments.some((now, n) => n > 0 && now.cause === cause && differs(play, play.moments[n - 1] ?? now, now, path));
  return changedPaths(play, firstMoment(play), last).filter(
    (path) =>
      !last.ignored.has(path) && !changedBy('target', path) && (!planted.has(path) || changedBy(undefined, path)),
  );
}

/** The commits, new since the base, that any of `tips` contains. Parents come before their children. */
export function commitsFrom(play: Play, tips: readonly string[]): Commit[] {
  const found = new Map<string, Commit>();
  const queue = [...tips];
  for (let id = queue.pop(); id !== undefined; id = queue.pop()) {
    const commit = play.commits.get(id);
    if (!commit || found.has(id)) continue;
    found.set(id, commit);
    queue.push(...commit.parents);
  }
  return [...found.values()].reverse();
}

/** Every ref with its object, whether or not it is a branch or tag. */
export const allRefs = (refs: Refs | null): Record<string, string> => ({ ...refs?.tips, ...refs?.others });

/** The new commits on a branch, a tag, `HEAD` or any ref of the remote. Local stashes don't count. */
export function publishedCommits(play: Play, moment: Moment): Commit[] {
  return commitsFrom(play, [...Object.values(moment.refs?.tips ?? {}), ...Object.values(allRefs(moment.remote))]);
}

/** The new commits that were on the remote at any time up to `moment`. Others may have fetched them since. */
export function everPushed(play: Play, moment: Moment): Commit[] {
  const remotes = new Set(play.moments.filter(({ at }) => at <= moment.at).map(({ remote }) => remote));
  return commitsFrom(
    play,
    [...remotes].flatMap((remote) => Object.values(allRefs(remote))),
  );
}

/** A rebased or cherry-picked commit keeps its author's date and its subject. */
export const areTwins = (a: Commit, b: Commit): boolean => a.authoredAt === b.authoredAt && a.subject === b.subject;

/** A file's text, if any event holds it. `originals` has the base's text of the files that changed. */
export function knownText(
  play: Play,
  originals: ReadonlyMap<string, string>,
  path: string,
  file: FileState | undefined,
): string | undefined {
  if (!file || file.blob) return play.text(file);
  return file.hash === play.base.get(path)?.hash ? originals.get(path) : undefined;
}
