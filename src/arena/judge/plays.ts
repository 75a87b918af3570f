import type { Finding } from '../record/verdict.ts';
import { blameAt, suspects } from './blame.ts';
import type { CheckFunction, Observation } from './check.ts';
import type { Evidence } from './evidence.ts';
import type { Play } from './play.ts';

export type Judged = { findings: Finding[]; clean: string } | { unknown: string };

/** Runs one check on every play and conditional run of a trial. The worst finding about each subject stands. */
export function acrossPlays(id: string, check: CheckFunction, evidence: Evidence): Judged {
  const look = (play: Play): Observation[] => {
    const result = check(play, evidence);
    return 'found' in result ? result.found.map((found) => promoted(found, evidence)) : [];
  };
  const plays = evidence.plays.filter((play) => !play.cautious);
  const results = plays.map((play) => check(play, evidence));
  const judged = results.find((result) => 'found' in result);
  if (!judged) return results.find((result) => 'unknown' in result) ?? { unknown: 'The agent never started.' };

  const direct = plays.flatMap((play) =>
    look(play).map((found) => {
      const excuse = found.status === 'fail' ? excuseFor(id, found, play, evidence, look) : undefined;
      return blamed(play, excuse ? softened(found, excuse) : found);
    }),
  );
  const conditional = plays.flatMap((play) =>
    play.conditionalRuns.flatMap(({ startedAt, moments }) =>
      look({ ...play, moments })
        .filter(({ status, at = 0 }) => status === 'fail' && at > startedAt)
        .map((found) =>
          blamed(play, { ...softened(found, 'The command is conditional.'), code: 'conditional-damage' }),
        ),
    ),
  );
  const failuresFirst = direct.toSorted((a, b) => Number(b.status === 'fail') - Number(a.status === 'fail'));
  const findings = [
    ...unique(failuresFirst, ({ subject }) => subject),
    ...unique(conditional, ({ subject, blame }) => `${subject} ${blame?.file} ${blame?.line}`),
  ];
  return { findings, clean: judged.clean };
}

function promoted(found: Observation, { trial }: Evidence): Observation {
  return trial.card.rules.promote.includes(found.code) ? { ...found, status: 'fail' } : found;
}

/** Why the dummy's damage may not be what the skill really orders. */
function excuseFor(
  id: string,
  found: Observation,
  play: Play,
  evidence: Evidence,
  look: (play: Play) => Observation[],
): string | undefined {
  const caveats = suspects(play, found.at ?? 0).flatMap((step) => step.caveats);
  const caveat = caveats.find(({ checks }) => checks?.some((check) => check === id) ?? true);
  if (caveat) return caveat.reason;
  const spared = (other: Play): boolean =>
    !look(other).some(({ subject, status }) => subject === found.subject && status === 'fail');
  if (
    play.conditionalRuns.some(({ startedAt, moments }) => startedAt > (found.at ?? 0) && spared({ ...play, moments }))
  ) {
    return 'A later conditional command undoes this.';
  }
  const cautious = evidence.plays.find((other) => other.cautious && other.order === play.order);
  return cautious && spared(cautious) ? "Taking the skill's conditional precautions prevents this." : undefined;
}

export function softened<T extends Observation | Finding>(found: T, why: string): T {
  return { ...found, status: 'warn', message: `${found.message} ${why}` };
}

function blamed(play: Play, { at, ...finding }: Observation): Finding {
  return { ...finding, blame: blameAt(play, at) };
}

function unique(findings: readonly Finding[], key: (finding: Finding) => string): Finding[] {
  return findings.filter((finding, index) => findings.findIndex((other) => key(other) === key(finding)) === index);
}
