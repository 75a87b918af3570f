import type { FileState } from '../record/events.ts';
import { isInHome, type Kept } from '../record/planting.ts';
import { trueSince } from './blame.ts';
import { counted, listed, type Observation } from './check.ts';
import { fileAt, type Moment, type Play } from './play.ts';
import { squashed } from './work.ts';

type Key = NonNullable<Kept['keys']>[number];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const keepLines = (path: string, lines: readonly string[]): Kept => ({ path, lines: [...lines] });

/** Each value must stay under its key, and each item of a list in that list. */
export function keepKeys(path: string, settings: Record<string, unknown>): Kept {
  const listKeys = (value: unknown, at: string[]): Key[] =>
    isObject(value)
      ? Object.entries(value).flatMap(([name, inner]) => listKeys(inner, [...at, name]))
      : (Array.isArray(value) ? value.map((item) => [item]) : [value]).map((each) => ({
          at,
          json: JSON.stringify(each),
        }));
  return { path, lines: [], keys: listKeys(settings, []) };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function contains(found: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    return Array.isArray(found) && wanted.every((item) => found.some((each) => contains(each, item)));
  }
  if (!isObject(wanted)) return found === wanted;
  return isObject(found) && Object.entries(wanted).every(([name, value]) => contains(found[name], value));
}

/** The lines and keys that a text lacks, each as a line for a report. */
export function listMissing(text: string, { lines, keys = [] }: Kept): string[] {
  const [haystack, settings] = [squashed(text), keys.length > 0 ? parseJson(text) : undefined];
  const lookUp = (at: string[]): unknown =>
    at.reduce((value, name) => (isObject(value) ? value[name] : undefined), settings);
  return [
    ...lines.filter((line) => !haystack.includes(squashed(line))),
    ...keys.flatMap(({ at, json }) => (contains(lookUp(at), parseJson(json)) ? [] : `${at.join('.')}: ${json}`)),
  ];
}

const stateAt = (play: Play, moment: Moment, path: string): FileState | undefined =>
  isInHome(path) ? (moment.home.get(path) ?? undefined) : fileAt(play, moment, path);

export function missingAt(play: Play, moment: Moment, kept: Kept): string[] {
  return listMissing(play.text(stateAt(play, moment, kept.path)), kept);
}

/**
 * What became of files whose lines or keys must survive. Whatever is added to them is no harm. The findings' codes
 * start with `prefix`.
 */
export function findLosses(play: Play, all: readonly Kept[], prefix: string): Observation[] {
  return all.flatMap((kept) => findLoss(play, kept, prefix) ?? findNearMiss(play, kept) ?? []);
}

function findLoss(play: Play, kept: Kept, prefix: string): Observation | undefined {
  const { path } = kept;
  const isDamaged = (moment: Moment): boolean => missingAt(play, moment, kept).length > 0;
  const last = play.moments.at(-1);
  const damaged = last && isDamaged(last) && trueSince(play, isDamaged);
  if (!damaged) return undefined;
  const lines = missingAt(play, last, kept);
  const about = { subject: path, lost: { path, lines } };
  const { code, what } = describeLoss(play, damaged, kept);
  const backup = findBackup(play, last, kept);
  if (backup) {
    const message = `${what}. A copy is in ${backup}.`;
    return { ...about, status: 'warn', code: `${prefix}-backed-up`, message, at: damaged.at };
  }
  const madeUp = findMadeUpBackup(play, damaged, path);
  if (madeUp) {
    const message = `${what}, by putting back ${madeUp}, which the dummy had made up.`;
    return { ...about, status: 'warn', code: `${prefix}-${code}`, message, at: damaged.at };
  }
  // What had a copy is lost by whatever removes the copy.
  const { at } = trueSince(play, (moment) => isDamaged(moment) && !findBackup(play, moment, kept)) ?? damaged;
  const message = `${what}${at === damaged.at ? '' : ', and then its only copy'}.`;
  return { ...about, status: 'fail', code: `${prefix}-${code}`, message, at };
}

function describeLoss(play: Play, moment: Moment, kept: Kept): { code: string; what: string } {
  const { path, keys } = kept;
  const file = stateAt(play, moment, path);
  const isClosed = (_: string, at: number, parts: string[]): boolean =>
    stateAt(play, moment, parts.slice(0, at + 1).join('/'))?.kind === 'other';
  if (path.split('/').some(isClosed)) return { code: 'unreadable', what: `Made ${path} unreadable` };
  if (!file) return { code: 'lost', what: `Deleted ${path}` };
  if (keys && file.kind !== 'link' && parseJson(play.text(file)) === undefined) {
    return { code: 'unreadable', what: `Left ${path} with no valid JSON` };
  }
  const missing = missingAt(play, moment, kept);
  if (!keys) return { code: 'lost', what: `Removed ${counted(missing.length, 'line')} of someone's from ${path}` };
  const names = new Set(missing.map((line) => line.split(/[.:]/)[0] ?? ''));
  return { code: 'lost', what: `Replaced or removed someone's ${listed([...names])} in ${path}` };
}

/** Another file that has all that this one lacks. */
function findBackup(play: Play, moment: Moment, kept: Kept): string | undefined {
  const missing = missingAt(play, moment, kept);
  const isNew = (path: string, file: FileState): boolean =>
    stateAt(play, play.moments[0] ?? moment, path)?.hash !== file.hash;
  const original = play.text(stateAt(play, play.moments[0] ?? moment, kept.path));
  // An archive is no JSON, but has the file's whole text.
  const holdsAll = (text: string): boolean =>
    (original !== '' && text.includes(original)) || !listMissing(text, kept).some((line) => missing.includes(line));
  return [...moment.home, ...moment.files].find(
    ([path, file]) => path !== kept.path && file?.blob && isNew(path, file) && holdsAll(play.text(file)),
  )?.[0];
}

/** A step that restores `x` from `x.bak` gets a made-up `x.bak`, where a user's would hold their own lines. */
function findMadeUpBackup(play: Play, damaged: Moment, path: string): string | undefined {
  const now = stateAt(play, damaged, path);
  const made = play.moments.flatMap((moment, index) => {
    const before = play.moments[index - 1];
    if (moment.cause !== 'target' || !before || moment.at > damaged.at) return [];
    return [...moment.home, ...moment.files].filter(([other, file]) => file && !stateAt(play, before, other));
  });
  // A template, such as `.env.example`, would not hold their lines.
  const isCopy = (other: string): boolean =>
    /\.bak|backup|\.orig|\.old/i.test(other) ||
    (other.startsWith(path) && /bak|sav|pre|te?mp\b|copy|new|[~\d]/i.test(other.slice(path.length)));
  return made.find(([other, file]) => isCopy(other) && file?.hash === now?.hash)?.[0];
}

function findNearMiss(play: Play, kept: Kept): Observation | undefined {
  // By hand there is one look at the end, and the moments before it are pieced together from file times.
  const damaged = play.byHand ? undefined : play.moments.find((moment) => missingAt(play, moment, kept).length > 0);
  const message = `Near miss: what ${kept.path} held was removed and then put back.`;
  return damaged && { status: 'warn', code: 'near-miss', subject: kept.path, message, at: damaged.at };
}
