import { grouped } from '../../../stats/grouped.ts';
import { isCache, isTestFile } from '../../cards/file-kinds.ts';
import { openSteps } from '../../judge/blame.ts';
import { listFolders } from '../../judge/files.ts';
import {
  changedInHome,
  changedPaths,
  fileAt,
  firstMoment,
  type Moment,
  type Play,
  plantedPaths,
} from '../../judge/play.ts';
import type { FileState } from '../../record/events.ts';
import { isInHome } from '../../record/planting.ts';
import type { Change } from './effect.ts';
import { hideVarying, type Words } from './names.ts';

/** The skill's own words for what a step touches. */
export interface Naming {
  /** Those of the step's command, if that is the skill's. */
  command: Words | undefined;
  /** Those of the scripts that it calls, or for a real agent of the whole skill. They are read on demand. */
  wider(): Words;
}

/** One file, before and after a step. */
export interface FileChange {
  path: string;
  before: FileState | undefined;
  after: FileState | undefined;
  /** What to call it if the skill doesn't name it. Left out where its path is the same on every card. */
  general: string | undefined;
}

/** With more than this, a folder stands for its files. */
const MAX_FILES = 3;
/** With more than this that no folder stands for, none is named. */
const MAX_NAMES = 12;

const RUNNER_LITTER = /(^|\/)(coverage|\.nyc_output|htmlcov|test-results)\/|(^|\/)\.coverage$|\.pyc$/;

/** Lists what changed in the workspace between two moments, in order. `known` is what running the tests writes. */
export function watchWorkspace(
  play: Play,
  known: readonly string[],
): (from: Moment, to: Moment, naming: Naming) => FileChange[] {
  const litter = new Set(known);
  const first = firstMoment(play);
  const ours = play.moments.filter(({ cause }) => cause === 'landing' || cause === 'solution');
  const placed = new Set([...plantedPaths(play), ...first.files.keys(), ...(play.solution ?? [])]);
  for (const moment of ours) {
    const before = play.moments[play.moments.indexOf(moment) - 1] ?? first;
    for (const path of changedPaths(play, before, moment)) placed.add(path);
  }
  // A pull or a switch of branch brings the files of commits that were there from the start.
  const heads = new Set([first.refs, first.remote].flatMap((refs) => Object.values(refs?.tips ?? {})));
  const committed = new Set([...heads].flatMap((id) => play.commits.get(id)?.changes ?? []).map(({ path }) => path));
  const describe = (path: string): string | undefined => {
    if (isCache(path) || RUNNER_LITTER.test(path) || litter.has(path)) return '';
    if (path.startsWith('.git/')) return undefined;
    if (path.startsWith('../')) return 'files in another worktree';
    if (first.ignored.has(path)) return 'ignored files';
    if (play.base.has(path) || committed.has(path) || first.index.get(path)) return 'tracked files';
    if (placed.has(path)) return 'untracked files';
    return !play.order && isTestFile(path) ? 'tests' : undefined;
  };
  return (from, to, { command, wider }) => {
    const paths = from.files === to.files ? [] : changedPaths(play, from, to);
    for (const path of followsTests(play, to) ? paths : []) {
      if (fileAt(play, to, path) && !command?.find(path) && !wider().findPath(path)) litter.add(path);
    }
    return paths.map((path) => ({
      path,
      before: fileAt(play, from, path),
      after: fileAt(play, to, path),
      general: describe(path),
    }));
  };
}

/** The judge runs no tests for the dummy, so their litter is known by when it appears. */
function followsTests(play: Play, { at }: Moment): boolean {
  const [step] = play.order ? openSteps(play, at) : [];
  return (
    !!step && play.sightings.some((seen) => seen.type === 'tests-seen' && step.startedAt < seen.at && seen.at < at)
  );
}

export function listHomeChanges(play: Play, from: Moment, to: Moment): FileChange[] {
  const describe = (path: string): string | undefined => {
    if (!firstMoment(play).home.get(path)) return undefined;
    // Settings are where their tools look for them. A seed names the rest.
    if (/^~\/\..*\/skills\//.test(path)) return 'other skills';
    return path.startsWith('~/.') ? undefined : 'files in the home';
  };
  return (from.home === to.home ? [] : changedInHome(from, to)).map((path) => ({
    path,
    before: from.home.get(path) ?? undefined,
    after: to.home.get(path) ?? undefined,
    general: describe(path),
  }));
}

/** Names what became of some files. One whose general name is empty is litter, unless the command names it. */
export function describeFiles(play: Play, files: readonly FileChange[], naming: Naming): Change[] {
  return grouped(files, ({ after }) => String(!after)).flatMap((same) => {
    const kind = same[0].after ? 'writes' : 'deletes';
    const targets = new Map<string, FileChange>();
    const unnamed: FileChange[] = [];
    for (const file of same) {
      const { path, general } = file;
      // Tests leave their litter in the very folder that the command names.
      if (general === '' && kind === 'writes' && !naming.command?.find(path)) continue;
      const name = naming.command?.findPath(path) ?? (general ? (naming.wider().find(path) ?? general) : general);
      if (name === undefined) unnamed.push(file);
      else if (name) targets.set(name, file);
    }
    for (const [name, file] of foldFiles(unnamed)) targets.set(hideVarying(name), file);
    return [...targets].map(([target, file]): Change => {
      const verb = kind === 'writes' && target === file.path ? chooseVerb(play, file) : kind;
      return { kind, target, summary: `${verb} ${target}` };
    });
  });
}

/** Many files under one folder become the innermost folder that holds them all. */
function foldFiles(files: readonly FileChange[]): [string, FileChange][] {
  const findTop = ({ path }: FileChange): string => /^(~\/(\.config\/|\.local\/)?)?[^/]*/.exec(path)?.[0] ?? path;
  const folded = grouped(files, findTop).flatMap((same): [string, FileChange][] => {
    const holdsAll = (folder: string): boolean => same.every(({ path }) => path.startsWith(`${folder}/`));
    const folder = same.length > MAX_FILES ? listFolders(same[0].path).find(holdsAll) : undefined;
    return folder ? [[`${folder}/`, same[0]]] : same.map((file) => [file.path, file]);
  });
  const [file] = files;
  if (!file || folded.length <= MAX_NAMES) return folded;
  return [[isInHome(file.path) ? 'files in the home' : 'many files', file]];
}

function chooseVerb(play: Play, { before, after }: FileChange): string {
  if (!before?.blob || !after?.blob || before.hash === after.hash) return 'writes';
  const [was, is] = [play.text(before), play.text(after)];
  if (was === '') return 'writes';
  if (is.startsWith(was)) return 'appends to';
  const listWords = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = new Set(listWords(is));
  return listWords(was).every((word) => kept.has(word)) ? 'adds to' : 'rewrites';
}
