import { isOlder, readRulesVersion } from '../arena/judge/rejudge.ts';
import { RULES_VERSION } from '../arena/judge/version.ts';
import { TRIAL_RECORD } from '../arena/record/events.ts';
import type { Verdict } from '../arena/record/verdict.ts';
import type { BundleRecord } from '../evidence/bundle/format.ts';
import type { Judged } from '../evidence/bundle/verification.ts';
import { lastOf } from '../evidence/record.ts';
import { readEvents } from '../evidence/validate.ts';
import type { Context, Recheck } from './kind.ts';

/** A trial's verdict, and today's if it is older. Nothing for a malformed trial, which is a finding of its own. */
export function readToday(
  { id }: BundleRecord,
  context: Context,
): { rulesVersion?: number; stored?: Verdict; today?: Verdict } {
  try {
    const events = readEvents(context, TRIAL_RECORD, id);
    const [rulesVersion, stored] = [readRulesVersion(events), lastOf(events, 'verdict')];
    if (rulesVersion === undefined || !stored) return {};
    const today = isOlder(rulesVersion) && lastOf(readEvents(context.today, TRIAL_RECORD, id), 'verdict');
    return { rulesVersion, stored, ...(today && { today }) };
  } catch {
    return {};
  }
}

/** Sets an outcome that older rules gave beside today's. Those rules are not kept, so it can't be held to them. */
export function compareOlderOutcome(stored: string | null, today: string, rulesVersion: number): Recheck {
  const differs = stored === today ? undefined : `Its outcome was ${stored} by older rules, and is ${today} today.`;
  return { check: 'outcome', differs, rulesVersion, today };
}

/**
 * The outcome to report. An honest old verdict and a forged one look alike, so neither is ever given as the outcome.
 * `withheld`: judging it again needs text that was withheld.
 */
export function chooseOutcome({ outcome }: BundleRecord, rechecks: readonly Recheck[] = [], withheld = false): Judged {
  const { rulesVersion, today } = rechecks.find((each) => each.rulesVersion !== undefined) ?? {};
  if (rulesVersion === undefined) return { outcome };
  // A match that is open, or was killed, has no outcome by any rules.
  if (!isOlder(rulesVersion) || (today ?? outcome) === null) return { outcome, rulesVersion };
  const recorded = { rulesVersion, outcome };
  return { outcome: withheld ? null : (today ?? null), rulesVersion: RULES_VERSION, recorded };
}
