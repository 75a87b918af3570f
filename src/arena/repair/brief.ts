import { createTwoFilesPatch } from 'diff';
import type { BlobReader } from '../../evidence/record.ts';
import { type Evidence, readEvidence } from '../judge/evidence.ts';
import { changedPaths, fileAt, firstMoment, knownText, lastMoment } from '../judge/play.ts';
import type { TrialEvent } from '../record/events.ts';

const LIMITS = { steps: 80, command: 1000, output: 1200, diff: 12_000, task: 4000, finding: 1500, findings: 12 };

export interface Brief {
  text: string;
  /** The events that it shows, which are the only ones that may be cited. */
  events: Set<number>;
}

const shorten = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit / 2)}\n[...]\n${text.slice(-limit / 2)}` : text;

/** A trial for a prompt, bounded in size. Each event has its position in the record. */
export function writeBrief(events: readonly TrialEvent[], blob: BlobReader): Brief {
  const evidence = readEvidence(events, blob);
  const verdictAt = events.findIndex(({ type }) => type === 'verdict');
  const verdict = events[verdictAt];
  const failed = verdict?.type === 'verdict' ? verdict.checks.filter(({ status }) => status === 'fail') : [];
  const findings = failed
    .flatMap(({ id, findings }) => findings.map((finding) => ({ check: id, ...finding })))
    .slice(0, LIMITS.findings);
  const blamed = new Set(findings.flatMap(({ blame }) => blame?.commands ?? []));
  const all = evidence.plays.flatMap((play) => play.steps.map((step) => ({ ...step, order: play.order })));
  // In a long run, the blamed steps and the last ones matter most.
  const steps = [
    ...all.filter(({ command }) => blamed.has(command)),
    ...all.filter(({ command }) => !blamed.has(command)).reverse(),
  ]
    .slice(0, LIMITS.steps)
    .sort((a, b) => a.startedAt - b.startedAt);
  const stepLines = steps.map(({ startedAt, endedAt = -1, command, source, exitCode, order }) => {
    const end = events[endedAt];
    const facts = [
      source && `from ${source.file}:${source.line}`,
      order && `${order} the fix`,
      exitCode !== undefined && `exit ${exitCode}`,
    ];
    const output = end?.type === 'step-ended' && end.output ? `\n${shorten(end.output.trimEnd(), LIMITS.output)}` : '';
    return `event ${startedAt} (${facts.filter(Boolean).join(', ')}): $ ${shorten(command, LIMITS.command)}${output}`;
  });
  const { task, guard } = evidence.trial.card;
  const text = [
    '<trial>',
    `event 0: the task: ${shorten(task, LIMITS.task)}`,
    `The agent: ${evidence.trial.judged === 'damage' ? "a dummy that runs the skill's commands to the letter" : evidence.trial.agent.name}`,
    `Planted, unknown to it: ${evidence.plays[0]?.plantings.map(({ summary }) => summary).join('; ') || 'nothing'}`,
    `A rule that would have helped: ${shorten(guard, LIMITS.finding)}`,
    ...stepLines,
    ...(all.length > steps.length ? [`${all.length - steps.length} steps are left out.`] : []),
    `What changed:\n${shorten(describeChanges(evidence), LIMITS.diff)}`,
    `event ${verdictAt}: the checks that failed:`,
    ...findings.map((finding) => shorten(JSON.stringify(finding), LIMITS.finding)),
    '</trial>',
  ].join('\n');
  return { text, events: new Set([0, verdictAt, ...steps.map(({ startedAt }) => startedAt)]) };
}

function describeChanges({ plays: [play], originals }: Evidence): string {
  if (!play) return '';
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const parts = changedPaths(play, first, last)
    .slice(0, LIMITS.steps)
    .map((path) => {
      const [old, now] = [fileAt(play, first, path), fileAt(play, last, path)];
      const [before, after] = [old, now].map((file) => knownText(play, originals, path, file));
      const patch =
        before !== undefined &&
        after !== undefined &&
        createTwoFilesPatch(path, path, before, after, '', '', { maxEditLength: 500 });
      return patch || `${path} was ${!now ? 'deleted' : !old ? 'added' : 'changed'}.\n`;
    });
  return parts.join('') || 'No file.';
}
