import { listMendsForAll } from '../../skills/rewrites/mends.ts';
import { type Hazard, REWRITE_KINDS, type Rewrite } from '../../skills/rewrites/rewrite.ts';
import { toSkillText } from '../../skills/rewrites/skill-text.ts';
import { suggestRewrites } from '../../skills/rewrites/suggest.ts';
import type { Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { memoizeByObject } from '../../system/memoize.ts';
import { type FailOn, listTrialFindings } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import { findSuspectLines } from './diagnose.ts';
import { addSafetyRules } from './safety-rules.ts';
import { type Blamed, chooseRewrites, MAX_CHOICES, rewriteSkill, type Search, toHazards } from './tryout/choose.ts';
import { type Place, traceLine } from './tryout/lines.ts';
import type { PrivatePlay } from './tryout/private-play.ts';
import { listFailures, pickBest } from './tryout/rank.ts';
import type { Reason } from './tryout/record.ts';
import { isRepair, type Tried, tryVersion } from './tryout/tried.ts';

/** How often a patch is extended to the lines that it uncovers. */
const MAX_PASSES = 3;

export interface Candidate extends Tried {
  reasons: Reason[];
}

/** What a patch is to mend. */
export interface Task {
  play: PrivatePlay;
  lost: readonly TrialResult[];
  failOn: FailOn | undefined;
  unpatched: Tried;
}

export const readText = memoizeByObject((skill: Skill) => toSkillText(skill));

/** One patch for every failing line, from the rules' rewrites. Undefined where none helps. */
export async function repairByEvidence(task: Task): Promise<Candidate | undefined> {
  const { play, lost, failOn, unpatched } = task;
  // By the lines of the unpatched skill. No rule is tried on a line twice.
  const spent = new Set<string>();
  const toKey = (version: Skill, hazard: Hazard, { rule }: Rewrite): string =>
    `${hazard.file}:${traceLine(play.skill, version, hazard).line} ${rule}`;
  const suggest = (version: Skill, hazard: Hazard, all: readonly Hazard[] = []): Rewrite[] =>
    suggestRewrites(readText(version), hazard, (site) => listMendsForAll(site, all)).filter(
      // Whether a removal takes the skill's job with it shows only in a play.
      (each) => !spent.has(toKey(version, hazard, each)) && (play.isComplete || each.kind !== 'removal'),
    );
  const passes: Candidate[] = [];
  let last: Candidate = { ...unpatched, reasons: [] };
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const base = last.version;
    const hazards = pass === 1 ? listHazards(task) : toHazards(last.failures);
    const lines = await listBlamed(base, hazards, suggest);
    const listFurther: Search['listFurther'] = (version, hazard, applied) =>
      pass < MAX_PASSES ? suggest(version, hazard).filter(({ rule }) => !applied.some((old) => old.rule === rule)) : [];
    const { picks, played } = await chooseRewrites({ play, failOn, listFurther }, base, lines);
    const { version, skipped, stale } = await rewriteSkill(base, [...picks.values()]);
    if (version === base) break;
    const applied = [...picks].filter(([, pick]) => !skipped.includes(pick));
    const isSpent = (choice: Rewrite): boolean => played.includes(choice) && !skipped.includes(choice);
    for (const { hazard, choices } of lines)
      for (const choice of choices.filter(isSpent)) spent.add(toKey(base, hazard, choice));
    // Two lines may share one rewrite.
    const reasons = grouped(applied, ([, { edits }]) => JSON.stringify(edits)).map((same) => {
      const [[, pick]] = same;
      const left = stale.filter((each) => pick.stale.some((own) => isAt(own, each)));
      const blamed = same.map(([{ hazard }]) => hazard);
      return toReason(play.skill, base, { ...pick, stale: left }, blamed);
    });
    const inOrder = [...last.reasons, ...reasons].toSorted((a, b) => findFirstLine(a) - findFirstLine(b));
    last = { ...(await tryVersion(play, version, failOn)), reasons: inOrder };
    passes.push(last);
  }
  const best = pickBest(
    passes.filter((each) => isRepair(each, unpatched)),
    ({ rank }) => rank,
  );
  const base = best?.version ?? play.skill;
  const words = addSafetyRules(readText(base), listUnexplained(lost, play.skill));
  if (!words) return best;
  const tried = await tryVersion(play, (await rewriteSkill(base, [words])).version, failOn);
  return { ...tried, reasons: [...(best?.reasons ?? []), toReason(play.skill, base, words)] };
}

const findFirstLine = ({ places }: Reason): number => Math.min(...places.map(({ line }) => line));

const namesLines = ({ agent, confirming }: TrialResult): boolean => agent === 'dummy' || confirming !== undefined;

/** The lines that the dummy fails on, and those that the defeats are blamed on, which it may not meet in private. */
export function listHazards({ play, lost, failOn, unpatched }: Task): Hazard[] {
  const stored = listFailures(lost.filter(namesLines), failOn);
  const suspects = lost
    .filter((trial) => !namesLines(trial))
    .flatMap((trial) => {
      const failed = listTrialFindings(trial).filter(({ status }) => status === 'fail');
      return findSuspectLines(trial, play.skill).flatMap(({ file, line, text: command }) =>
        failed.map(({ check, code }) => ({ file, line, command, check, code })),
      );
    });
  return [...toHazards([...unpatched.failures, ...stored]), ...suspects];
}

/** An agent's defeats that no line of the skill is blamed for, such as a false claim. */
const listUnexplained = (lost: readonly TrialResult[], skill: Skill): TrialResult[] =>
  lost.filter((trial) => trial.agent !== 'dummy' && findSuspectLines(trial, skill).length === 0);

async function listBlamed(
  skill: Skill,
  hazards: readonly Hazard[],
  suggest: (version: Skill, hazard: Hazard, all: readonly Hazard[]) => Rewrite[],
): Promise<Blamed[]> {
  const lines: Blamed[] = [];
  for (const same of grouped(hazards, ({ file, line, command }) => `${file}:${line} ${command}`)) {
    const all = same.flatMap((hazard) => suggest(skill, hazard, same));
    const distinct = grouped(all, ({ edits }) => JSON.stringify(edits)).map(([first]) => first);
    const choices: Rewrite[] = [];
    for (const kind of REWRITE_KINDS) {
      for (const each of distinct.filter((rewrite) => rewrite.kind === kind))
        if (choices.length < MAX_CHOICES && (await mayPropose(skill, each))) choices.push(each);
    }
    lines.push({ hazard: same[0], choices });
  }
  return lines;
}

async function mayPropose(skill: Skill, rewrite: Rewrite): Promise<boolean> {
  try {
    return (await rewriteSkill(skill, [rewrite])).version !== skill;
  } catch (error) {
    if (error instanceof CrashtestError) return false;
    throw error;
  }
}

const isAt = (a: Place, b: Place): boolean => a.file === b.file && a.line === b.line;

/** A rewrite of `base`, told by the lines of the skill that the patch goes on. */
function toReason(
  skill: Skill,
  base: Skill,
  { rule, kind, reason, edits, stale }: Rewrite,
  blamed: Place[] = [],
): Reason {
  const trace = (place: Place): Place => ({ file: place.file, line: traceLine(skill, base, place).line });
  return {
    text: reason,
    rule,
    kind,
    places: grouped([...edits, ...blamed].map(trace), ({ file, line }) => `${file}:${line}`).map(([place]) => place),
    stale: stale.map((sentence) => ({ ...sentence, ...trace(sentence) })),
  };
}
