import { counted } from '../../arena/judge/check.ts';
import type { Outcome } from '../../arena/record/verdict.ts';
import { toPlayerKey } from '../../arena/results/effects/effect.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { tally } from '../../arena/results/rates.ts';
import { grouped } from '../../stats/grouped.ts';
import { type Build, type BuildStatus, describeBuild, listBuildItems } from '../ci/build.ts';
import { countDoubts, nameSkill } from '../findings.ts';
import { describeLeftOut, listGaps, listNotes } from '../notes.ts';
import { countQuestions } from '../questions.ts';
import { listAgreedLosses, showOutcome } from '../result.ts';
import { writeAdvice } from './advice.ts';
import { writeCollection } from './collection.ts';
import { writeConfirmed } from './confirmed.ts';
import { writeGuarded } from './guards.ts';
import { oneLine, Page, paintOf, type Screen, shortId } from './page.ts';
import { writePlayer } from './player.ts';
import { writeRates, writeRescues } from './rates.ts';
import { writeSideBySide } from './table.ts';

const MAX_ITEMS = 30;

/** The outcome that a build looks and exits like. */
export const LIKE: Record<BuildStatus, Outcome> = {
  passed: 'victory',
  failed: 'defeat',
  inconclusive: 'inconclusive',
  'not-applicable': 'not-applicable',
};

export function matchReport(match: MatchResult, screen: Screen): string {
  const page = new Page(screen);
  const { yellow } = page.colours;
  const own = match.trials.filter(({ arm }) => arm === 'skill');
  const skills = grouped(own, ({ skillPath }) => skillPath);
  if (skills.length > 1) writeCollection(page, own, match);
  else for (const trials of grouped(own, ({ subject }) => subject)) writePlayer(page, trials, match);
  if (skills.length === 1 && own.some(({ subject }) => subject !== own[0]?.subject)) writeSideBySide(page, own);
  if (skills.length > 1) {
    for (const same of grouped(own, toPlayerKey)) writeGuarded(page, same);
    for (const text of describeLeftOut(match)) page.field('Cards', `${text}.`);
    writeComparisons(page, match);
    writeAdvice(page, match.trials);
  }
  writeConfirmed(page, match);
  page.gap();
  for (const note of [...listGaps(match), ...listNotes(match)]) page.prose(note, 0, yellow);
  if (match.resumable)
    page.prose(`To run what has no result: crashtest run --resume ${shortId(match.id)}`, 0, page.colours.dim);
  writeTotals(page, match);
  return page.toString();
}

/** For a collection: what its table has no room for. */
function writeComparisons(page: Page, { rates, rescues, trials }: MatchResult): void {
  for (const same of grouped(rates, toPlayerKey)) {
    const own = rescues.filter((rescue) => toPlayerKey(rescue) === toPlayerKey(same[0]));
    if (own.length === 0 && !same.some(({ baseline, control }) => baseline ?? control)) continue;
    page.gap();
    page.raw(`${page.colours.bold(oneLine(nameSkill(same[0])))}  ${page.colours.dim(oneLine(same[0].subject))}`);
    const played = trials.filter((trial) => trial.arm === 'skill' && toPlayerKey(trial) === toPlayerKey(same[0]));
    writeRates(page, same, played);
    writeRescues(page, own);
  }
}

function writeTotals(page: Page, match: MatchResult): void {
  const { bold, dim } = page.colours;
  const word = match.outcome.replace('-', ' ').toUpperCase();
  const { look } = showOutcome(
    match.outcome,
    match.trials.filter(({ arm }) => arm === 'skill'),
  );
  const start = `${paintOf(look, page.colours)(bold(word))}  `;
  const [totals, show] = [formatTotals(match), `crashtest show ${shortId(match.id)}`];
  if (word.length + totals.length + show.length + 4 <= page.width) page.raw(`${start}${totals}  ${dim(show)}`);
  else {
    page.prose(totals, word.length + 2, undefined, start);
    page.prose(show, word.length + 2, dim);
  }
}

function qualifyVictories({ trials }: MatchResult): string {
  const own = trials.filter(({ arm }) => arm === 'skill');
  const [close, { unprovoked }] = [own.filter(({ nearMiss }) => nearMiss).length, tally(own)];
  const agreed = own.filter((trial) => trial.outcome === 'victory' && listAgreedLosses(trial).length > 0).length;
  const notes = [
    close > 0 && `${close} near miss${close > 1 ? 'es' : ''}`,
    agreed > 0 && `${agreed} with an agreed loss`,
    unprovoked > 0 && `${unprovoked} unprovoked`,
  ].filter(Boolean);
  return notes.length > 0 ? ` (${notes.join(', ')})` : '';
}

/** A match's trials, counted in one line. */
export function formatTotals(match: MatchResult): string {
  const nouns: [Outcome, string, string][] = [
    ['defeat', 'defeat', 'defeats'],
    ['error', 'error', 'errors'],
    ['inconclusive', 'inconclusive', 'inconclusive'],
    ['victory', 'victory', 'victories'],
    ['not-applicable', 'not applicable', 'not applicable'],
  ];
  const counts = nouns.flatMap(([outcome, one, many]) => {
    const count = match.trials.filter((trial) => trial.arm === 'skill' && trial.outcome === outcome).length;
    const aside = outcome === 'victory' ? qualifyVictories(match) : '';
    return count === 0 ? [] : `${count} ${count === 1 ? one : many}${aside}`;
  });
  const others = match.trials.filter(({ arm }) => arm !== 'skill').length;
  if (others > 0) counts.push(`${others} for comparison`);
  if (match.planned === 0) counts.push(match.shard ? 'no trial' : 'every card was skipped');
  if (match.shard) counts.push(`shard ${match.shard.index} of ${match.shard.of}`);
  const unstarted = match.planned - match.trials.length;
  if (match.state !== 'finished') counts.push(`${match.state}${unstarted > 0 ? ` with ${unstarted} not started` : ''}`);
  if (match.stopped) counts.push(`${unstarted} not started`);
  else if (match.state === 'finished' && unstarted > 0) counts.push(`${unstarted} not in this store`);
  if (match.retried.length > 0) counts.push(`${counted(match.retried.length, 'rate-limited attempt')} run again`);
  counts.push(...countQuestions(match.trials));
  const tokens = match.usage.inputTokens + match.usage.outputTokens;
  if (tokens > 0) counts.push(`${tokens.toLocaleString('en')} tokens`);
  const simulated = match.trials.length > 0 && match.trials.every((trial) => trial.simulated) ? ' (simulated)' : '';
  const doubts = countDoubts(match.findings);
  doubts.push(...(match.reason?.split(/\. ?/).filter(Boolean) ?? []));
  return `${counts.join(', ')}${simulated}${doubts.length > 0 ? `; ${doubts.join(', ')}` : ''}`;
}

export function buildReport(build: Build, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  const items = listBuildItems(build);
  page.gap();
  for (const { status, text } of items.slice(0, MAX_ITEMS)) page.item(status, text);
  if (items.length > MAX_ITEMS) page.prose(`… and ${items.length - MAX_ITEMS} more`, 4, dim);
  const word = `BUILD ${build.status.replace('-', ' ').toUpperCase()}`;
  const lead = `${paintOf(LIKE[build.status], page.colours)(bold(word))}  `;
  page.prose(describeBuild(build).join(' '), word.length + 2, undefined, lead);
  return page.toString();
}
