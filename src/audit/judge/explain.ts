import type { Doubt, Requirement, WindowFacts } from './facts.ts';
import type { Attempt, Graded } from './requirement.ts';

const ODDITIES: Record<string, string> = {
  unresolved_call: 'is a call that may or may not be task work',
  malformed_row: 'is torn or is not a JSON object',
  empty_row: 'is empty',
  row_not_utf8: 'is not UTF-8',
  row_too_long: 'is longer than 64 MB',
  json_nesting_too_deep: 'is nested more than 500 deep',
  duplicate_json_key: 'gives a key twice',
  unknown_row_type: 'is of an unknown type',
  unknown_response_item: 'is an unknown kind of item',
  duplicate_call_id: "repeats another call's id",
  old_row: 'may repeat a row from too long ago to tell',
  unpaired_call: 'is a call or a result without its other half',
  recording_gap: 'stands for missing rows',
  context_rewritten: 'takes back or clears earlier turns',
  escapes_too_deep: 'is escaped more than 16 deep',
};

const REASONS: Record<string, string> = {
  structured_truncation: 'is marked as truncated',
  transport_notice: 'holds a notice of truncation',
  command_failed: 'comes from a command that failed',
  command_still_running: 'comes from a command that was still running',
  over_model_limit: 'is larger than Codex passes to the model',
  undeclared_governing_body: 'hides a second copy',
};

export const oddity = (code: string): string => ODDITIES[code] ?? 'could not be read';

/** To follow the row's number. */
export const describeDoubt = ({ code, call }: Doubt): string =>
  call ? `calls \`${call}\`, which may or may not be task work` : oddity(code);

const formatNumber = (value: number): string => value.toLocaleString('en-US');

/** How a file came back, to follow its name. */
export function manner(attempt: Attempt, { bytes }: Requirement): string {
  const { nearCopy, packaging, transportReasons, wholeBody, content, grade } = attempt;
  const [reason] = transportReasons;
  const place = `byte ${formatNumber(nearCopy?.differsAt ?? 0)} of ${formatNumber(bytes)}`;
  if (nearCopy?.kind === 'escaped') return 'only escaped, or wrapped in a form that proves nothing';
  if (nearCopy?.kind === 'stale') return `as a stale or altered copy, which differs at ${place}`;
  if (nearCopy && content !== 'COMPLETE') return `only in part, first missing ${place}`;
  if (content === 'UNVERIFIED' && !reason) return 'as other bytes than were claimed';
  if (grade === 'violation' && packaging === 'MIXED_FILES') return 'in one response with another required file';
  if (grade === 'violation' && packaging === 'EXTRA_CONTENT') return 'in one response with other output';
  if (reason) return `in a response that ${REASONS[reason] ?? 'has an unknown form'}`;
  return wholeBody ? 'whole' : 'in pieces';
}

export function explainUnclearRow(doubt: Doubt, { firstActionRow }: WindowFacts): string {
  const action =
    firstActionRow === null ? 'no clear action follows' : `it precedes the action at row ${firstActionRow}`;
  return `Can't tell: row ${doubt.row} ${describeDoubt(doubt)}, and ${action}.`;
}

export function explainRequirement(need: Requirement, graded: Graded, window: WindowFacts): string {
  const { status, decisive, attempts } = graded;
  const acted = `acted at row ${window.firstActionRow}`;
  if (!decisive) return `The agent ${acted} without re-reading ${need.file}.`;
  const { returnRow, callRow, ordering } = decisive;
  if (ordering === 'LATE') return `The agent ${acted}, and ${need.file} came back too late, at row ${returnRow}.`;
  if (ordering === 'CROSSES_BOUNDARY') return `The agent ${acted}, and ${need.file} came back only in the next window.`;
  if (need.uncertain && status === 'INCONCLUSIVE')
    return `Can't tell without --skill: the recording never proves that it shows all of ${need.file}.`;
  const who = callRow === null ? 'runtime restored' : 'agent re-read';
  const read = `${who} ${need.file} at row ${returnRow} ${manner(decisive, need)}`;
  if (status === 'INCONCLUSIVE') return `Can't tell: the ${read}.`;
  if (status === 'FAIL') {
    const spoiled = attempts.some(({ credited }) => credited) && decisive.grade === 'violation';
    return `The ${read}, and the agent ${acted} ${spoiled ? 'with no clean read after that' : 'without a clean, whole read'}.`;
  }
  const repair = status === 'SATISFIED_WITH_REPAIRS' ? ', which made up for a flawed read' : '';
  return `Before the action at row ${window.firstActionRow}, the ${read}${repair}.`;
}
