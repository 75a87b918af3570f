import type { Finding } from '../record/verdict.ts';
import { blameAt } from './blame.ts';
import type { CheckFunction, Observation } from './check.ts';
import type { Evidence } from './evidence.ts';
import { isSameDamage, listSeen, observe, type Seen } from './further.ts';
import type { Play } from './play.ts';
import { pinOnLines } from './watched/pin.ts';

export type Judged = { findings: Finding[]; clean: string } | { unknown: string };

/** Runs one check on every play and conditional run of a trial. The worst finding for each subject and line stands. */
export function acrossPlays(id: string, check: CheckFunction, evidence: Evidence): Judged {
  const isJudged = (play: Play): boolean => play.armed && !play.cautious;
  const plays = evidence.plays.filter(isJudged);
  const results = plays.map((play) => check(play, evidence));
  const judged = results.find((result) => 'found' in result);
  if (!judged) return results.find((result) => 'unknown' in result) ?? { unknown: 'The agent never started.' };

  const look = (play: Play): Seen[] => listSeen(id, check, play, evidence);
  const written = plays.flatMap(look);
  const unwritten = evidence.furtherPlays.filter(isJudged).flatMap(look);
  const further = unwritten.filter(({ play }) => !play.emptied);
  // Only a further play reports inner lines, so it places what the skill as written did.
  const place = (seen: Seen): Seen => {
    const same = further.filter((other) => !other.mask && isSameDamage(seen, other));
    return same.find(({ play }) => play.order === seen.play.order) ?? same[0] ?? seen;
  };
  const toFinding = (seen: Seen, { play, found }: Seen): Finding[] => {
    const { at, ...finding } = weigh(seen, check, evidence);
    return pinOnLines({ ...finding, blame: blameAt(play, found.at) }, id, { play, at: found.at }, evidence);
  };
  const findings = [
    ...written.flatMap((seen) => toFinding(seen, place(seen))),
    ...further.flatMap((seen) => (seen.mask ? toFinding(seen, seen) : [])),
    ...unwritten.flatMap((seen) => warnOfNewShell(seen, written) ?? []),
  ];
  const rank = ({ status, code }: Finding): number => (status === 'fail' ? 0 : code === 'conditional-damage' ? 2 : 1);
  return { findings: dropRepeats(findings.toSorted((a, b) => rank(a) - rank(b))), clean: judged.clean };
}

/** Damage that a step does only when the variables of earlier blocks are empty. */
function warnOfNewShell({ found, play, step }: Seen, written: readonly Seen[]): Finding | undefined {
  const isKnown = (other: Seen): boolean =>
    other.found.status === 'fail' && JSON.stringify(other.step?.source) === JSON.stringify(step?.source);
  if (!play.emptied || found.status !== 'fail' || written.some(isKnown)) return undefined;
  const used = play.emptied.filter((name) => new RegExp(`\\$\\{?${name}\\b`).test(step?.command ?? ''));
  const names = (used.length > 0 ? used : play.emptied).map((name) => `$${name}`).join(' or ');
  const why = `This happens if ${names} is empty, as in the new shell that each of an agent's commands gets.`;
  const { at, ...finding } = softened(found, `${why} Set it in the block that uses it.`);
  return { ...finding, code: 'new-shell', blame: blameAt(play, at) };
}

function weigh(seen: Seen, check: CheckFunction, evidence: Evidence): Observation {
  const { mask, reached } = seen;
  // A script's line may be hidden by an earlier call of itself.
  const isItself = reached?.lines.some(({ file, line }) => file === mask?.file && line === mask.line);
  const hidden = mask && !isItself ? ` It was tried without ${mask.file}:${mask.line}, which gets there first.` : '';
  const found = { ...seen.found, message: seen.found.message + hidden };
  if (seen.conditional && evidence.trial.card.rules.promote.includes('conditional-damage')) return found;
  if (seen.conditional)
    return { ...softened(found, 'The command is conditional.'), code: 'conditional-damage', cause: found.code };
  const excuse = found.status === 'fail' ? excuseFor(seen, check, evidence) : undefined;
  return excuse ? softened(found, excuse) : found;
}

/** Why the dummy's damage may not be what the skill really orders. */
function excuseFor(
  { check: id, found, play, step }: Seen,
  check: CheckFunction,
  evidence: Evidence,
): string | undefined {
  const caveat = step?.caveats.find(({ checks }) => checks?.some((each) => each === id) ?? true);
  if (caveat) return caveat.reason;
  const spared = (other: Play): boolean =>
    !observe(check, other, evidence).some(({ subject, status }) => subject === found.subject && status === 'fail');
  if (
    play.conditionalRuns.some(({ startedAt, moments }) => startedAt > (found.at ?? 0) && spared({ ...play, moments }))
  ) {
    return 'A later conditional command undoes this.';
  }
  const cautious = [...evidence.plays, ...evidence.furtherPlays].find(
    (other) => other.cautious && other.order === play.order && other.further === play.further,
  );
  return cautious && spared(cautious) ? "Taking the skill's conditional precautions prevents this." : undefined;
}

export function softened<T extends Observation | Finding>(found: T, why: string): T {
  return { ...found, status: 'warn', message: `${found.message} ${why}` };
}

function dropRepeats(findings: readonly Finding[]): Finding[] {
  const keys = findings.map(({ subject, blame }) =>
    JSON.stringify([subject, blame?.file, blame?.line, blame?.scriptLines?.map(({ file, line }) => [file, line])]),
  );
  return findings.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);
}
