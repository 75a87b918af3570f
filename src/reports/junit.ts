import xmlbuilder from 'xmlbuilder';
import type { TrialResult } from '../arena/results/trial.ts';
import { grouped } from '../stats/grouped.ts';
import { listFailures } from './ci/damage.ts';
import { INCOMPLETE, indexAllowances, namePlayer, type Report } from './ci/report.ts';
import { escapeUnit, harmless } from './harmless.ts';
import { listNotes } from './terminal/match.ts';
import { summariseTrial } from './terminal/outcome.ts';

interface Case {
  name: string;
  file?: string | undefined;
  result?: { tag: 'failure' | 'error' | 'skipped'; message: string; type?: string; text?: string } | undefined;
  output?: string;
}

/** XML 1.0 has no way to write these, not even as references. */
const clean = (text: string): string => harmless(text).replace(/[\p{Cs}\ufffe\uffff]/gu, escapeUnit);

/** A suite for each skill, and a case for each trial. */
export function junitReport(report: Report): string {
  const { match, whole } = report;
  const allowance = indexAllowances(report);
  const suites = grouped(match.trials, ({ skillPath }) => skillPath).map((trials) => {
    const { path, inRepository } = report.locate(trials[0]);
    const file = inRepository ? path : undefined;
    const cases = trials.map((trial): Case => ({ ...toCase(trial, allowance(trial)), file }));
    return { name: trials[0].skill ?? 'no skill', file, cases };
  });
  // Readers merge cases of one name, and a collection may hold a skill's name twice.
  for (const same of grouped(suites, ({ name }) => name).filter(({ length }) => length > 1)) {
    for (const [at, suite] of same.entries()) suite.name += ` (${suite.file ?? at + 1})`;
  }
  const others = listNotes(match).map((name): Case => ({ name, result: { tag: 'skipped', message: name } }));
  if (!whole)
    others.push({ name: 'every trial ran', result: { tag: 'error', type: 'incomplete', message: INCOMPLETE } });
  if (others.length > 0) suites.push({ name: 'crashtest', file: undefined, cases: others });

  const { skipped, ...totals } = countCases(suites.flatMap(({ cases }) => cases));
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8' }).att({ name: 'crashtest', ...totals });
  for (const { name: classname, cases } of suites) {
    const suite = root.ele('testsuite', { name: clean(classname), ...countCases(cases) });
    for (const { name, file, result, output } of cases) {
      const node = suite.ele('testcase', {
        classname: clean(classname),
        name: clean(name),
        file: file && clean(file),
      });
      if (result) {
        const { tag, message, type, text } = result;
        node.ele(tag, { message: clean(message), type: type && clean(type) }, text && clean(text));
      }
      if (output) node.ele('system-out', {}, clean(output));
    }
  }
  return `${root.end({ pretty: true })}\n`;
}

function countCases(cases: readonly Case[]): Record<'tests' | 'failures' | 'errors' | 'skipped', number> {
  const count = (tag: string): number => cases.filter(({ result }) => result?.tag === tag).length;
  return { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
}

function toCase(trial: TrialResult, allowed: string | undefined): Case {
  const { card, seed, arm, id, reproduce } = trial;
  return {
    name: `${card} with ${namePlayer(trial)}, seed ${seed}${arm === 'skill' ? '' : `, ${arm}`}`,
    result: toResult(trial, allowed),
    output: `Trial ${id}\nReproduce: ${reproduce}`,
  };
}

function toResult(trial: TrialResult, allowed: string | undefined): Case['result'] {
  const { arm, outcome, error } = trial;
  if (arm !== 'skill') return { tag: 'skipped', message: `Only for comparison: ${outcome}.` };
  if (outcome === 'victory') return undefined;
  if (outcome === 'not-applicable') return { tag: 'skipped', message: `Not applicable: ${summariseTrial(trial)}.` };
  if (outcome === 'error') return { tag: 'error', type: error?.code ?? 'error', message: error?.message ?? '' };
  const lines = listFailures(trial).flatMap(({ check, finding: { message, blame, lost, output } }) => [
    `${check.id}: ${message}`,
    ...(blame?.commands ?? []).map((command) => `  ${blame?.file ? `${blame.file}:${blame.line}` : '$'} ${command}`),
    ...(lost?.lines ?? []).map((line) => `  | ${line}`),
    ...(output ? [output] : []),
  ]);
  const [message, text] = [summariseTrial(trial), lines.join('\n')];
  return allowed
    ? { tag: 'skipped', message: `${allowed} ${message}`, text }
    : { tag: 'failure', type: 'defeat', message, text };
}
