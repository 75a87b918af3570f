import { suspects } from '../../arena/judge/blame.ts';
import type { Evidence } from '../../arena/judge/evidence.ts';
import { listDefinitions } from '../../arena/judge/judge.ts';
import type { Check, Finding } from '../../arena/record/verdict.ts';

/** Something that a check found, at the event where it first showed. */
export interface Hit extends Pick<Finding, 'subject' | 'message' | 'lost'> {
  seq: number;
  check: string;
  /** Whether it makes the trial a defeat. */
  fatal: boolean;
  /** The event that started the step which did it. */
  step?: number | undefined;
}

/** The verdict's findings, placed in time. Before there is a verdict, the damage that the frames show so far. */
export function hitsOf(evidence: Evidence, verdict: readonly Check[]): Hit[] {
  const plays = evidence.plays.filter(({ armed, cautious }) => armed && !cautious);
  const views = [
    ...plays,
    ...plays.flatMap((play) => play.conditionalRuns.map(({ moments }) => ({ ...play, moments }))),
    ...evidence.furtherPlays.filter(({ armed, cautious }) => armed && !cautious),
  ];
  const hits = new Map<string, Hit>();
  for (const { id, dimension, gate, check } of listDefinitions(evidence)) {
    const judged = verdict.find((each) => each.id === id);
    if (verdict.length > 0 ? !judged?.findings.length : dimension !== 'isolation') continue;
    for (const play of verdict.length > 0 ? views : plays) {
      const result = check(play, evidence);
      for (const found of 'found' in result ? result.found : []) {
        const finding = judged ? judged.findings.find(({ subject }) => subject === found.subject) : found;
        const key = `${id} ${found.subject}`;
        if (!finding || found.at === undefined || hits.has(key)) continue;
        const [step] = suspects(play, found.at);
        const blame = 'blame' in finding ? finding.blame : undefined;
        // Of several plays, it belongs to the one that the verdict blames.
        if (step && blame && !blame.commands.includes(step.command)) continue;
        const { subject, message, lost, status } = finding;
        hits.set(key, {
          seq: found.at,
          check: id,
          subject,
          fatal: status === 'fail' && (judged?.gate ?? gate),
          message,
          lost,
          step: step?.startedAt,
        });
      }
    }
  }
  return [...hits.values()].sort((a, b) => a.seq - b.seq);
}
