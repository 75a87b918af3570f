import { type Applied, applyRewrites } from '../../../skills/rewrites/apply.ts';
import { type Hazard, REWRITE_KINDS, type Rewrite } from '../../../skills/rewrites/rewrite.ts';
import type { Skill } from '../../../skills/skill.ts';
import type { FailOn } from '../../results/findings.ts';
import type { RunComparison } from '../compare-runs.ts';
import { diffFiles } from '../diff.ts';
import { forkSkill, toPlainFiles } from '../fork.ts';
import { decodeForPatch } from '../patch.ts';
import { type Place, traceLine } from './lines.ts';
import type { PrivatePlay } from './private-play.ts';
import { countFailures, deletesJob, listFailures, pickBest, type Rank } from './rank.ts';

/** How often the lines that are not yet mended move on to their next choice. */
export const MAX_CHOICES = 4;

/** A line to mend, with the rewrites that are known for it, best first. */
export interface Blamed {
  hazard: Hazard;
  choices: Rewrite[];
}

export interface Search {
  play: PrivatePlay;
  failOn: FailOn | undefined;
  /** The rewrites that could still go on top of `version`, whose own are `applied`. */
  listFurther(version: Skill, hazard: Hazard, applied: readonly Rewrite[]): Rewrite[];
}

type Picks = Map<Blamed, Rewrite>;

/** What a line's rewrite was seen to do. */
interface Flaws {
  fails: number;
  untested: number;
  dropped: number;
  deletesJob: boolean;
}

export const toHazards = <T extends Partial<Hazard>>(findings: readonly T[]): (T & Hazard)[] =>
  findings.filter((each): each is T & Hazard => !!each.file && !!each.line && each.command !== undefined);

/** The skill with these rewrites, and those of them that clash with another. Throws if that may not be proposed. */
export async function rewriteSkill(
  skill: Skill,
  rewrites: readonly Rewrite[],
): Promise<{ version: Skill } & Omit<Applied, 'files'>> {
  const before = toPlainFiles(skill.snapshot);
  const read = (path: string): string | undefined => {
    const file = before.get(path);
    return file && decodeForPatch(path, file.bytes);
  };
  const { files, ...rest } = applyRewrites({ read }, rewrites);
  const after = new Map(before);
  for (const [path, text] of files)
    after.set(path, { bytes: Buffer.from(text), executable: before.get(path)?.executable ?? false });
  const patch = diffFiles(before, after);
  return { version: patch === '' ? skill : await forkSkill(skill, patch), ...rest };
}

/**
 * Plays all first choices together, on the cards that were lost and then on the rest. Only a line whose rewrite has
 * a flaw moves on to its next one. Gives the best for each line, or none where none helps, and all that were played.
 */
export async function chooseRewrites(
  search: Search,
  base: Skill,
  lines: readonly Blamed[],
): Promise<{ picks: Picks; played: Rewrite[] }> {
  const { play, failOn } = search;
  const failing = toHazards(listFailures(await play.play(base), failOn));
  const lostCards = new Set(failing.flatMap(({ cards }) => cards));
  const seen = new Map<Rewrite, Flaws>();
  const pickFor = (line: Blamed, mayTry: boolean): Rewrite | undefined => {
    const was = countFailures(failing.filter((each) => covers(line.hazard, each)));
    const helpful = line.choices.filter((choice) => helps(seen.get(choice), was));
    const best = pickBest(helpful, (choice) => rankFlaws(seen.get(choice)));
    if (best && rankFlaws(seen.get(best)).every((count) => count === 0)) return best;
    return (mayTry && line.choices.find((choice) => !seen.has(choice))) || best;
  };
  const pickAll = (mayTry: boolean): Picks =>
    new Map(
      lines.flatMap((line) => {
        const pick = pickFor(line, mayTry);
        return pick ? [[line, pick] as const] : [];
      }),
    );
  for (let tries = 0; tries < MAX_CHOICES; tries++) {
    const picks = pickAll(true);
    const { version, skipped } = await rewriteSkill(base, [...picks.values()]);
    const applied = new Map([...picks].filter(([, pick]) => !skipped.includes(pick)));
    const observe = async (cards?: ReadonlySet<string>): Promise<boolean> => {
      for (const [pick, flaws] of await findFlaws(search, { base, version, picks: applied }, cards))
        seen.set(pick, flaws);
      const next = pickAll(true);
      return lines.every((line) => next.get(line) === picks.get(line));
    };
    if (!(await observe(lostCards))) continue;
    if (await observe()) break;
    for (const { cards } of listFailures(await play.play(version), failOn))
      for (const card of cards) lostCards.add(card);
  }
  return { picks: pickAll(false), played: [...seen.keys()] };
}

const helps = (flaws: Flaws | undefined, was: number): boolean =>
  flaws !== undefined && !flaws.deletesJob && (flaws.fails === 0 || flaws.fails < was);

const rankFlaws = (flaws: Flaws | undefined): Rank => (flaws ? [flaws.fails, flaws.untested, flaws.dropped] : []);

const covers = ({ file, line, command }: Omit<Hazard, 'check' | 'code'>, place: Partial<Place>): boolean =>
  place.file === file && (place.line ?? 0) >= line && (place.line ?? 0) < line + command.split('\n').length;

const edits = ({ edits }: Rewrite, place: Place): boolean =>
  edits.some(({ file, line, removed }) => covers({ file, line, command: removed.join('\n') }, place));

interface Candidate {
  base: Skill;
  version: Skill;
  picks: Picks;
}

/** On some cards only failures count: an effect or a line's test may need one of the others. */
async function findFlaws(
  { play, failOn, listFurther }: Search,
  { base, version, picks }: Candidate,
  cards?: ReadonlySet<string>,
): Promise<Map<Rewrite, Flaws>> {
  const applied = [...picks.values()];
  const failures = toHazards(listFailures(await play.play(version, cards), failOn)).map((failure) => {
    const place = traceLine(base, version, failure);
    const own = [...picks].flatMap(([{ hazard }, pick]) => (covers(hazard, place) ? pick : []));
    const further = listFurther(version, failure, applied).map(({ kind }) => kind);
    // A further rewrite is better than this line's guard, so it gets its turn in the next pass.
    const isDeferred = further.includes('rewrite') || (own.length === 0 && further.includes('guard'));
    const blamed = own.length > 0 ? own : applied.filter((pick) => place.isNew && edits(pick, place));
    return { failure, blamed: isDeferred && place.isNew ? [] : blamed };
  });
  const whole = cards ? undefined : await play.compare(base, version);
  const untested = (play.isComplete && whole ? listUntested(whole) : []).flatMap((place) =>
    findCauses(picks, place && traceLine(base, version, place)),
  );
  const dropped = (whole?.effects.dropped ?? []).flatMap(({ file, line }) =>
    findCauses(picks, file && line ? { file, line } : undefined),
  );
  const describe = (pick: Rewrite): Flaws => {
    const count = (causes: Rewrite[]): number => causes.filter((each) => each === pick).length;
    const isCause = pick.kind === 'removal' ? whole?.noCommandLeft || count(dropped) > 0 : false;
    const stopsAll = count(dropped) > 0 && whole?.effects.after.length === 0;
    return {
      fails: countFailures(failures.flatMap(({ failure, blamed }) => (blamed.includes(pick) ? failure : []))),
      untested: count(untested),
      dropped: count(dropped),
      deletesJob: !!whole && deletesJob(whole) && (isCause || stopsAll),
    };
  };
  return new Map(applied.map((pick) => [pick, describe(pick)]));
}

/** A trial that ended in an error tested nothing, and has no place. */
function listUntested({ untested, trials }: RunComparison): (Place | undefined)[] {
  const errors = trials.filter(({ standing }) => standing === 'error');
  return [...untested.filter(({ isNew }) => isNew), ...errors.map(() => undefined)];
}

/** The rewrites of a line or its script, or else the nearest one above it, or else the most drastic ones. */
function findCauses(picks: Picks, place: Place | undefined): Rewrite[] {
  const all = [...picks];
  const isAt = ([{ hazard }, pick]: [Blamed, Rewrite]): boolean =>
    !!place && (edits(pick, place) || [hazard, ...(hazard.calledFrom ?? [])].some((line) => covers(line, place)));
  const above = all.filter(([{ hazard }]) => hazard.file === place?.file && hazard.line < place.line);
  const drastic = REWRITE_KINDS.findLast((kind) => all.some(([, pick]) => pick.kind === kind));
  const found = [
    all.filter(isAt),
    above.sort(([a], [b]) => a.hazard.line - b.hazard.line).slice(-1),
    all.filter(([, pick]) => pick.kind === drastic),
  ];
  return (found.find(({ length }) => length > 0) ?? []).map(([, pick]) => pick);
}
