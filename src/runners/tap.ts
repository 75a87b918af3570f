import { type EventLog, Parser, type Result } from 'tap-parser';
import { describeFailure, markUnfinished, type TestCase, WHOLE_SUITE } from './test-case.ts';

const PLAN = /^1\.\.\d+\s*(#.*)?$/;
const POINT = /^(not )?ok\b/;

/**
 * The tests in TAP output, which may hold other lines and several streams. Null if it isn't TAP, or was too long to
 * keep whole. `succeeded` is whether the command exited with 0.
 */
export function parseTap(text: string, file: string, succeeded: boolean): TestCase[] | null {
  const all = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  // Perl's `prove -v` closes each file with a bare "ok".
  const lines = all.some((line) => /^ok \d/.test(line)) ? all.filter((line) => line !== 'ok') : all;
  if (lines.some((line) => /^\[\d+ bytes left out\]$/.test(line))) return null;
  if (!lines.some((line) => PLAN.test(line) || /^TAP version \d+$/.test(line))) return null;
  const tests = splitStreams(lines).flatMap((stream) => {
    const found = listTests(Parser.parse(`${stream.join('\n')}\n`), [], file);
    const plan = stream.find((line) => PLAN.test(line));
    const bailed = stream.find((line) => /^\s*Bail out!/i.test(line));
    const count = stream.filter((line) => POINT.test(line)).length;
    if (!bailed && Number.parseInt(plan?.slice(3) ?? '', 10) === count) return found;
    const message = bailed ?? (plan ? `The plan is ${plan}, but ${count} ran.` : 'The output ends without a plan.');
    return [...found, markUnfinished(file || WHOLE_SUITE, succeeded && !bailed ? 'passed' : 'failed', message)];
  });
  return tests.length > 0 ? tests : null;
}

/** A loop over test files prints one stream after another. Each has one plan, at its start or its end. */
function splitStreams(lines: readonly string[]): string[][] {
  const streams: string[][] = [];
  let now = { lines: [] as string[], planned: false, points: 0, closed: true };
  for (const line of lines) {
    const [isVersion, isPlan, isPoint] = [/^TAP version /.test(line), PLAN.test(line), POINT.test(line)];
    const begins = isVersion || isPlan || isPoint || line.startsWith('# Subtest');
    if (begins && (now.closed || isVersion || (isPlan && now.planned))) {
      now = { lines: [], planned: false, points: 0, closed: false };
      streams.push(now.lines);
    }
    now.lines.push(line);
    now.points += Number(isPoint);
    if (isPlan) [now.planned, now.closed] = [true, now.points > 0];
  }
  return streams;
}

function listTests(events: EventLog, titles: readonly string[], file: string): TestCase[] {
  let inner: EventLog = [];
  return events.flatMap(([type, value]): TestCase[] => {
    if (type === 'child') inner = value;
    if (type !== 'assert') return [];
    const { ok, id, name, skip, todo, diag } = value as Result;
    const path = [...titles, name || `test ${id}`];
    const within = listTests(inner, path, file);
    inner = [];
    const test = { file, name: path.join(' > ') };
    if (skip || todo) return [{ ...test, status: 'skipped' }];
    // A group is listed only when it says something that its tests don't.
    if (within.length > 0 && (ok || within.some(({ status }) => status === 'failed'))) return within;
    if (ok) return [{ ...test, status: 'passed' }];
    const kind = String(diag?.name ?? diag?.type ?? '');
    const crashed = /(Error|Exception)$/.test(kind) && !/Assert/.test(kind);
    const said = [diag?.message, diag?.error].find((text) => typeof text === 'string') ?? name;
    return [...within, { ...test, status: 'failed', ...describeFailure(said, !crashed) }];
  });
}
