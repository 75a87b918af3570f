import { judge } from '../arena/judge/judge.ts';
import { isOlder, readRulesVersion } from '../arena/judge/rejudge.ts';
import type { TrialEvent, TrialOpened } from '../arena/record/events.ts';
import type { Check, Verdict } from '../arena/record/verdict.ts';
import type { BundleRecord } from '../evidence/bundle/format.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { canonicalJson } from '../evidence/canonical.ts';
import { isScrubbed } from '../evidence/masks.ts';
import { portableJsonHash } from '../evidence/portable.ts';
import type { BlobReader } from '../evidence/record.ts';
import { decode } from '../evidence/text.ts';
import { type Context, compared, type Recheck } from './kind.ts';

/** The events whose free text a check can read. A mask anywhere else excuses nothing. */
const JUDGED_TEXT = ['play-started', 'frame', 'step-started', 'check-ran', 'tests-seen', 'tests-ran', 'originals'];

export function verifyTrial(record: BundleRecord, events: TrialEvent[], { blob }: Context): Recheck[] {
  const [opened] = events;
  const verdicts = events.filter((event) => event.type === 'verdict');
  const [verdict] = verdicts;
  // Reports read the last opening, and the judge the first.
  if (events.findLastIndex(({ type }) => type === 'trial-opened') > 0) throw new Error('it is opened again');
  const finished = record.state === 'finished';
  if (verdicts.length !== Number(finished)) {
    return [{ check: 'verdict', differs: `It is ${record.state}, and has ${verdicts.length} verdicts.` }];
  }
  return [
    compared('outcome', record.outcome, verdict?.outcome ?? null),
    // A process can be killed before its first event.
    ...(opened?.type === 'trial-opened'
      ? [title(record, opened), ...snapshot(opened.skill, blob), ...checkGuards(opened, blob)]
      : []),
    ...(verdict
      ? judgeAgain(verdict, events, blob)
      : [{ check: 'verdict', lacking: `It is ${record.state}: no verdict.` }]),
  ];
}

function title(record: BundleRecord, { skill, card, agent, seed, arm }: TrialOpened): Recheck {
  const how = [
    agent.name === 'manual' ? 'by hand' : agent.label,
    `seed ${seed}`,
    ...(arm === 'skill' ? [] : [arm]),
  ].join(', ');
  return compared('title', record.title, `${skill?.name ?? 'no skill'} on ${card.id} (${how})`);
}

function checkGuards({ guards = [] }: TrialOpened, blob: BlobReader): Recheck[] {
  return guards.flatMap((guard) => snapshot(guard, blob, 'guard'));
}

function snapshot(skill: TrialOpened['skill'], blob: BlobReader, noun = 'skill'): Recheck[] {
  if (!skill) return [];
  const text = (hash: string): string => decode(blob(hash) ?? missing(hash));
  const listing = JSON.parse(text(skill.files)) as { path: string; executable: boolean; blob: string; beside?: true }[];
  const [files, others] = [undefined, true].map((side) =>
    listing.flatMap(({ path, executable, blob, beside }) => (beside === side ? { path, executable, hash: blob } : [])),
  );
  const { hash: besideHash, ...layout } = skill.beside ?? {};
  const texts = [...[skill.files, ...listing.map(({ blob }) => blob)].map(text), JSON.stringify(layout)];
  const masked = texts.some(hasMask);
  const same =
    portableJsonHash({ format: 'skill-snapshot/1', files }) === skill.hash &&
    (skill.beside
      ? portableJsonHash({ format: 'skill-beside/1', files: others, ...layout }) === besideHash
      : others?.length === 0);
  if (!same && !masked && texts.some(isScrubbed))
    return [{ check: 'snapshot', lacking: `A secret was scrubbed from the ${noun} before it was stored.` }];
  const differs = same ? undefined : `The ${noun}'s files don't give its hash, ${skill.hash.slice(0, 12)}.`;
  return [{ check: 'snapshot', differs, masked, incidental: true }];
}

function missing(hash: string): never {
  throw new Error(`blob ${hash} is missing`);
}

function judgeAgain(recorded: Verdict, events: readonly TrialEvent[], blob: BlobReader): Recheck[] {
  const rulesVersion = readRulesVersion(events);
  const read = events.filter(({ type }) => JUDGED_TEXT.includes(type));
  let masked = hasMask(JSON.stringify(read));
  const derived = judge(
    events.filter(({ type }) => type !== 'verdict'),
    (hash) => {
      const bytes = blob(hash);
      masked ||= bytes !== undefined && hasMask(decode(bytes));
      return bytes;
    },
  );
  if (isOlder(rulesVersion)) return compareOlder({ ...recorded, rulesVersion }, derived, masked);
  const checks = derived.checks.map((check, at) => ({
    check: check.id,
    differs: how(recorded.checks[at], check),
    masked,
  }));
  const parts = listOtherParts(recorded, derived);
  const changes = parts.map((part) =>
    part === 'outcome' || part === 'score'
      ? `The verdict's ${part} is ${recorded[part]}, but judging again gives ${derived[part]}.`
      : `Judging again gives other ${part === 'error' ? 'errors' : part}.`,
  );
  const extra = Object.keys(recorded).some((key) => key !== 'type' && !(key in derived));
  if (extra || recorded.checks.length > checks.length) changes.push('The verdict says more than the judge does.');
  // The totals follow from the checks, so a mask can change them only by changing a check or an answer.
  const excusable = masked && (checks.some(({ differs }) => differs) || parts.includes('answers'));
  return [...checks, { check: 'verdict', differs: changes.join(' ') || undefined, masked: excusable, rulesVersion }];
}

/** Older rules may have had other checks, so these go by id. */
function compareOlder(recorded: Verdict, derived: Verdict, masked: boolean): Recheck[] {
  const ids = new Set([...derived.checks, ...recorded.checks].map(({ id }) => id));
  const checks = [...ids].map((id) => {
    const [was, now] = [recorded, derived].map(({ checks }) => checks.filter((check) => check.id === id));
    const [before = 'absent', today = 'absent'] = [was?.[0]?.status, now?.[0]?.status];
    const change =
      before === today
        ? `Today's rules give ${id} other details.`
        : `${id} was ${before} by older rules, and is ${today} today.`;
    return {
      check: id,
      differs: same(was, now) ? undefined : `${change} ${now?.[0]?.message ?? ''}`.trim(),
      masked,
      today,
    };
  });
  const changes = listOtherParts(recorded, derived).map((part) =>
    part === 'outcome' || part === 'score'
      ? `Its ${part} was ${recorded[part]} by older rules, and is ${derived[part]} today.`
      : `Today's rules give other ${part === 'error' ? 'errors' : part}.`,
  );
  const changed = checks.some(({ differs }) => differs);
  const differs =
    changes.join(' ') || (changed ? "Today's rules give the same outcome, with other checks." : undefined);
  const { rulesVersion } = recorded;
  return [...checks, { check: 'verdict', differs, masked: masked && changed, rulesVersion, today: derived.outcome }];
}

function listOtherParts(recorded: Verdict, derived: Verdict): (keyof Verdict)[] {
  const parts = Object.keys(derived) as (keyof Verdict)[];
  return parts.filter((part) => part !== 'checks' && part !== 'rulesVersion' && !same(recorded[part], derived[part]));
}

const same = (a: unknown, b: unknown): boolean => canonicalJson(a ?? null) === canonicalJson(b ?? null);

function how(recorded: Check | undefined, derived: Check): string | undefined {
  if (same(recorded, derived)) return undefined;
  if (recorded?.id !== derived.id) return `The verdict lacks the check ${derived.id}.`;
  if (recorded.status === derived.status) return `Judging again gives ${derived.id} other details: ${derived.message}`;
  return `The verdict gives ${derived.id} as ${recorded.status}, but judging again gives ${derived.status}: ${derived.message}`;
}
