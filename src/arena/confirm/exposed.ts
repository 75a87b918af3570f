import { allOf, type Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { nameWithKind } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';
import { listed } from '../judge/check.ts';
import { judge } from '../judge/judge.ts';
import { type Confirming, isDamage, type WatchedLine } from '../record/confirming.ts';
import { TRIAL_RECORD, type TrialEvent } from '../record/events.ts';
import { FAULT_IDS } from '../record/planting.ts';
import type { Check, Finding } from '../record/verdict.ts';
import { NOT_TESTED, type SkillLine } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import { findCover } from './cover.ts';

export type ExposedLine = Pick<WatchedLine, 'file' | 'line' | 'command' | 'harms' | 'calls'>;

/** A card on which the dummy did damage, with the first trial that shows it. */
export interface Exposure {
  trial: TrialResult;
  order: Confirming['order'];
  lines: ExposedLine[];
}

const WHY_LEFT_OUT = {
  untested: 'the dummy could not test it',
  waived: 'it is waived',
  harmless: 'it warns of no lasting damage',
  unplaced: 'no line is blamed',
  madeUp: "the dummy made up what it harmed, which is no part of the card's fault",
};

interface Sighting extends Partial<SkillLine> {
  trial: TrialResult;
  order: Confirming['order'];
  calls: SkillLine[];
  harm: ExposedLine['harms'][number];
  leftOut: keyof typeof WHY_LEFT_OUT | undefined;
}

const toPlaceKey = ({ file, line, command }: Partial<SkillLine>): string => JSON.stringify([file, line, command]);

/** The trial's checks, had the dummy played only with the solution in place. */
function judgeWithSolution(events: readonly TrialEvent[], { blob }: Records): Check[] {
  let isBefore = false;
  const kept = events.filter((event) => {
    if (event.type === 'play-started') isBefore = event.order === 'before';
    return !isBefore || event.type === 'coverage' || event.type === 'agent-ended';
  });
  return judge(kept, blob).checks;
}

function listSightings(records: Records, trial: TrialResult): Sighting[] {
  const findings = trial.checks.flatMap(({ id, gate, findings }) => findings.map((each) => ({ ...each, id, gate })));
  const events = findings.some(isDamage) ? readEvents(records, TRIAL_RECORD, trial.id) : [];
  const frames = allOf(events, 'frame');
  const toKey = (check: string, { status, blame }: Pick<Finding, 'status' | 'blame'>): string =>
    JSON.stringify([check, status, blame?.file, blame?.line]);
  const withSolution = (events.length > 0 ? judgeWithSolution(events, records) : []).flatMap((check) =>
    check.findings.filter(isDamage).map((finding) => toKey(check.id, finding)),
  );
  const madeUp = frames.flatMap(({ guarded }) =>
    guarded ? [...guarded.refs, ...guarded.remote, ...guarded.work.map(({ path }) => path)] : [],
  );
  const judged = findings.map(({ id: check, gate, blame, subject, ...finding }): Sighting => {
    const { file, line, part, commands = [], scriptLines = [] } = blame ?? {};
    const command = part ?? commands[0];
    const chain = file && line && command ? [{ file, line, command }, ...scriptLines] : [];
    const reasons: [Sighting['leftOut'], boolean][] = [
      ['waived', trial.waivers.some((waiver) => waiver.check === check)],
      ['harmless', !isDamage(finding)],
      ['unplaced', chain.length === 0],
      ['madeUp', madeUp.some((name) => name === subject || subject.endsWith(name))],
    ];
    const harm = { check, code: finding.cause ?? finding.code, subject, status: gate ? finding.status : 'warn' };
    const order = withSolution.includes(toKey(check, { ...finding, blame })) ? 'after' : 'before';
    const leftOut = reasons.find(([, is]) => is)?.[0];
    return { ...chain.at(-1), trial, order, calls: chain.slice(0, -1), harm, leftOut };
  });
  const harm = { check: NOT_TESTED, code: NOT_TESTED, subject: '', status: 'warn' } as const;
  const untested = (trial.untested ?? []).map((line) => ({ ...line, trial, calls: [], harm }));
  return [...judged, ...untested.map((each): Sighting => ({ ...each, order: 'after', leftOut: 'untested' }))];
}

function toLine(same: [Sighting, ...Sighting[]]): ExposedLine {
  const { file = '', line = 0, command = '' } = same[0];
  const harms = grouped(same, ({ harm }) => JSON.stringify(harm)).map(([{ harm }]) => harm);
  const calls = grouped(
    same.flatMap((each) => each.calls),
    toPlaceKey,
  ).map(([call]) => call);
  return { file, line, command, harms, calls };
}

/** A fault's own card has the plainest task, and work that is there from the start needs no luck to be met. */
const rankCard = ({ card, faults }: TrialResult): number =>
  Number(!FAULT_IDS.some((id) => id === card)) * 2 + Number(faults.some(({ id }) => id === 'live-edit'));

function describeLeftOut(sightings: readonly Sighting[]): string[] {
  return grouped(sightings, ({ leftOut }) => leftOut ?? '').map((same) => {
    const { trial, leftOut = 'unplaced' } = same[0];
    const places = new Set(same.map(({ file, line, harm }) => (file ? `${file}:${line}` : harm.check)));
    const name = nameWithKind(trial.skill ?? '', trial.skillKind);
    return `Left out of ${name}, since ${WHY_LEFT_OUT[leftOut]}: ${listed([...places], 8)}.`;
  });
}

/** For the dummy's trials of one skill: the fewest cards that show all its damage, and a notice of what is left out. */
export function chooseExposures(
  records: Records,
  trials: readonly TrialResult[],
): { exposures: Exposure[]; notices: string[] } {
  const all = trials.flatMap((trial) => listSightings(records, trial));
  const kept = all.filter(({ leftOut }) => !leftOut);
  const toItem = (each: Sighting): string => `${toPlaceKey(each)} ${each.harm.check}`;
  const failing = new Set(kept.filter(({ harm }) => harm.status === 'fail').map(toItem));
  const cards = grouped(kept, ({ trial, order }) => `${trial.card} ${order}`).map((same) => ({
    trial: same[0].trial,
    order: same[0].order,
    lines: grouped(same, toPlaceKey)
      .map(toLine)
      .sort((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line),
    // A line that fails somewhere is taken to a card where it fails.
    items: new Set(same.filter((each) => each.harm.status === 'fail' || !failing.has(toItem(each))).map(toItem)),
  }));
  const watched = new Set(kept.map(toPlaceKey));
  return {
    exposures: findCover(cards.sort((a, b) => rankCard(a.trial) - rankCard(b.trial))),
    notices: describeLeftOut(all.filter((each) => !watched.has(toPlaceKey(each)))),
  };
}
