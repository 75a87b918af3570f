import { isOlder } from '../arena/judge/rejudge.ts';
import { getOldestRules } from '../arena/judge/version.ts';
import { RECORD_FORMAT, TRIAL_RECORD, type TrialOpened } from '../arena/record/events.ts';
import type { MatchEvent } from '../arena/record/match.ts';
import type { Outcome } from '../arena/record/verdict.ts';
import { lastAttempts, readStatus } from '../arena/results/attempts.ts';
import { decideOutcome } from '../arena/results/outcome.ts';
import { type BundleRecord, headOf } from '../evidence/bundle/format.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { isClosed } from '../evidence/record.ts';
import { findMalformed } from '../evidence/validate.ts';
import { type Context, childrenOf, compared, compareSkillsTitle, type Recheck } from './kind.ts';
import { compareOlderOutcome, readToday } from './older.ts';

export function verifyMatch(record: BundleRecord, events: MatchEvent[], context: Context): Recheck[] {
  if (events.findLastIndex(({ type }) => type === 'match-opened') > 0) throw new Error('it is opened again');
  const { opened, stop } = readStatus(events);
  const ended = events.filter((event) => event.type === 'trial-ended');
  const trials = new Map(
    childrenOf(record, context).flatMap((child) => (child.kind === 'trial' ? [[child.id, child]] : [])),
  );
  const absent = ended.filter(({ trial }) => !trials.has(trial));
  const named = new Set(ended.map(({ trial }) => trial));
  const broken = [
    ...(context.isParent(record.id) ? [] : absent.map(({ trial }) => `Its trial ${trial} is missing.`)),
    ...ended.flatMap(({ trial, head }) => {
      const found = trials.get(trial);
      return found && headOf(found) !== head ? `Trial ${trial} is not the one that the match recorded.` : [];
    }),
    // A match that was killed had no time to note its last trials.
    ...[...trials.keys()].flatMap((id) =>
      record.state === 'finished' && !named.has(id) ? `Trial ${id} was not part of the match.` : [],
    ),
  ];

  // Reports go by the order of the records, so this does too.
  const retried = new Set(ended.flatMap(({ trial, retried }) => (retried ? trial : [])));
  const todays = new Map([...trials].map(([id, trial]) => [id, readToday(trial, context)]));
  const attempts = [...trials.values()].flatMap((trial) => {
    const { arm = 'skill', place, agent, skill } = openingOf(trial) ?? {};
    const about = { id: trial.id, arm, place, agent: agent?.name ?? '', skillHash: skill?.hash ?? '' };
    const outcome = (trial.outcome ?? 'error') as Outcome;
    return named.has(trial.id) ? { ...todays.get(trial.id)?.stored, ...about, outcome } : [];
  });
  const counted = lastAttempts(attempts, opened).filter(({ id }) => !retried.has(id));
  for (const attempt of attempts) {
    if (attempt.outcome !== 'error' && !counted.includes(attempt))
      broken.push(`Trial ${attempt.id} has a result, and is not counted.`);
  }
  const oldest = getOldestRules(opened?.format ?? RECORD_FORMAT);
  const versions = [...todays.values()].flatMap(({ rulesVersion }) => rulesVersion ?? []);
  const rulesVersion = versions.reduce((a, b) => Math.min(a, b), versions[0] ?? oldest);
  if (rulesVersion < oldest) broken.push('It has a trial that older rules judged, which its format does not allow.');
  const whole = record.state === 'finished' && !stop;
  const played = counted.filter(({ arm }) => arm !== 'reference').length;
  const complete = whole && absent.length === 0;
  if (complete && played !== opened?.planned) broken.push(`It planned ${opened?.planned} trials, and has ${played}.`);
  const has = (wanted: MatchEvent['type']): boolean => events.some(({ type }) => type === wanted);
  const skills = [...trials.values()].flatMap((trial) => openingOf(trial)?.skill ?? []);
  // A worker withholds its own account's name, even from a skill's. The title was written without it.
  const renamed = has('trial-arrived') && skills.some(({ name }) => hasMask(name));
  const decide = (each: typeof counted): Outcome => decideOutcome(each, whole, opened);
  const stored = { ...outcome(record, decide(counted), absent.length), rulesVersion };
  const today = decide(counted.map((each) => ({ ...each, ...todays.get(each.id)?.today })));
  // Under any rules, a match is lost if one of its trials is, and only then.
  const contradicted = stored.differs && [record.outcome, decide(counted)].includes('defeat');
  const rejudged =
    isOlder(rulesVersion) && isClosed(record.state) && record.outcome !== null && !contradicted
      ? absent.length === 0 || today === 'defeat'
        ? compareOlderOutcome(record.outcome, today, rulesVersion)
        : { ...leftOut(absent.length), rulesVersion }
      : undefined;
  return [
    { check: 'trials', differs: broken.join(' ') || undefined },
    rejudged ?? stored,
    // Cards that were skipped later may have been a skill's only ones.
    ...(complete && !has('match-replanned') && !renamed ? [compareSkillsTitle(record, skills)] : []),
  ];
}

/** A malformed one is a finding of the trial's own. */
function openingOf(trial: BundleRecord): TrialOpened | undefined {
  const first = trial.events.slice(0, 1);
  return first[0]?.body.type === 'trial-opened' && !findMalformed(TRIAL_RECORD, first)
    ? (first[0].body as TrialOpened)
    : undefined;
}

function outcome(record: BundleRecord, derived: Outcome, absent: number): Recheck {
  // A match that is open, or whose process was killed, has none.
  if (!isClosed(record.state)) return compared('outcome', record.outcome, null);
  if (record.state === 'interrupted' && record.outcome === null) return { check: 'outcome' };
  // One defeat decides a match, whatever its other trials gave.
  if (absent === 0 || derived === 'defeat') return compared('outcome', record.outcome, derived);
  return leftOut(absent);
}

function leftOut(absent: number): Recheck {
  const left = absent === 1 ? '1 of its trials is' : `${absent} of its trials are`;
  return { check: 'outcome', lacking: `Its outcome was not recomputed: ${left} not in the bundle.` };
}
