import { isOlder } from '../arena/judge/rejudge.ts';
import { TRIAL_RECORD } from '../arena/record/events.ts';
import { compare, readRematchRules } from '../arena/repair/compare.ts';
import {
  type ApplyEvent,
  type CONTRACT_RECORD,
  type DiagnosisEvent,
  REPAIR_RECORD,
  type RepairEvent,
  titleOfContract,
} from '../arena/repair/record.ts';
import { verifyRepair } from '../arena/repair/verify.ts';
import { type BundleRecord, headOf } from '../evidence/bundle/format.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { type EventOf, lastOf } from '../evidence/record.ts';
import { decode } from '../evidence/text.ts';
import { readEvents } from '../evidence/validate.ts';
import { type Context, checkSingleEvent, compared, type Recheck, type Verifier } from './kind.ts';
import { compareOlderOutcome, readToday } from './older.ts';

export function verifyRepairRecord(record: BundleRecord, own: RepairEvent[], context: Context): Recheck[] {
  const [opened, proposed] = [lastOf(own, 'repair-opened'), lastOf(own, 'proposed')];
  // A process can be killed before it has proposed anything.
  if (!opened || !proposed) return [compared('outcome', record.outcome, null)];
  const { records, blob } = context;
  const { outcome, links, problems } = verifyRepair(context, record.id);
  const broken = links.flatMap(({ id, head }) => {
    const found = records.get(id);
    if (!found) return `Record ${id}, which it rests on, is missing.`;
    return headOf(found) === head ? [] : `Record ${id} is not the one that the repair recorded.`;
  });
  const patch = blob(proposed.hash);
  const masked = patch !== undefined && hasMask(decode(patch));
  const ended = record.state === 'finished' || record.state === 'cancelled';
  const rulesVersion = readRematchRules(context, record.id);
  const today = ended && isOlder(rulesVersion) ? compare(context.today, record.id)?.outcome : undefined;
  const result =
    today && rulesVersion
      ? compareOlderOutcome(record.outcome, today, rulesVersion)
      : { ...compared('outcome', record.outcome, ended ? outcome : null), rulesVersion };
  return [
    { check: 'links', differs: broken.join(' ') || undefined },
    {
      check: 'patch',
      differs: patch ? undefined : 'Its patch is missing.',
      lacking: masked ? "The patch was redacted, so its hash here is not the original's." : undefined,
    },
    {
      check: 'approval',
      differs: problems.length > 0 ? `The repair doesn't hold: ${problems.join('; ')}.` : undefined,
      masked,
    },
    { ...result, masked: masked && problems.length > 0 },
    compared('title', record.title, opened.skill.name),
  ];
}

/** Only the user's own folder could show that the files were written. This checks that the patch was approved. */
export const verifyApply: Verifier<ApplyEvent> = (record, events, context) => {
  const repair = context.records.get(record.parent ?? '');
  const checks = [compared('parent', repair?.kind, 'repair'), ...checkSingleEvent(record, events)];
  const applied = lastOf(events, 'applied');
  if (!applied || repair?.kind !== 'repair') return checks;
  const theirs = readEvents(context, REPAIR_RECORD, repair.id);
  return [
    ...checks,
    compared('approved hash', applied.patchHash, lastOf(theirs, 'approved')?.hash),
    compared('path', applied.path, lastOf(theirs, 'repair-opened')?.skill.path),
  ];
};

/** A diagnosis is advice, so it can only be held to the defeat that it explains. */
export const verifyDiagnosis: Verifier<DiagnosisEvent> = (record, events, context) => {
  const trial = context.records.get(record.parent ?? '');
  const lost = trial?.kind === 'trial' && [trial.outcome, readToday(trial, context).today?.outcome].includes('defeat');
  const checks = [
    { check: 'parent', differs: lost ? undefined : 'It explains no lost trial.' },
    ...checkSingleEvent(record, events),
  ];
  const diagnosis = lastOf(events, 'diagnosed')?.diagnosis;
  if (!diagnosis || !lost) return checks;
  const theirs = readEvents(context, TRIAL_RECORD, trial.id);
  const opened = lastOf(theirs, 'trial-opened');
  const { observedFailure, gap, retryAnalysis, suggestedChanges } = diagnosis;
  const cited = [observedFailure, gap, retryAnalysis, ...suggestedChanges].flatMap((each) => each.events);
  const absent = cited.find((seq) => !theirs[seq]);
  return [
    ...checks,
    compared('trial', diagnosis.trial, trial.id),
    compared('title', record.title, `${opened?.skill?.name} on ${opened?.card.id}`),
    {
      check: 'citations',
      differs: absent === undefined ? undefined : `It cites event ${absent}, which its trial lacks.`,
    },
  ];
};

export const verifyContract: Verifier<EventOf<typeof CONTRACT_RECORD>> = (record, events) => {
  const contract = lastOf(events, 'contract')?.contract;
  const checks = [compared('parent', record.parent, null), ...checkSingleEvent(record, events)];
  if (!contract) return checks;
  return [
    ...checks,
    compared('title', record.title, titleOfContract(contract.skill, contract.skillHash)),
    { check: 'quotes', lacking: "It is a model's reading of a skill that the record does not hold." },
  ];
};
