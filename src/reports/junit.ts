import xmlbuilder from 'xmlbuilder';
import type { ConfirmedLine } from '../arena/results/confirmed.ts';
import { type LineFinding, listTrialFindings } from '../arena/results/findings.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { grouped } from '../stats/grouped.ts';
import { describeFinding, type Placed, placeFindings } from './ci/findings.ts';
import { indexAllowances, namePlayer, type Report } from './ci/report.ts';
import { describeLine, describeOffer, listConfirmNotes } from './confirmed.ts';
import { summariseEffects } from './effects.ts';
import { describeUnrun, formatPlace, having, nameSkill } from './findings.ts';
import { describeGuarded } from './guards.ts';
import { escapeUnit, harmless } from './harmless.ts';
import { listGaps, listNotes } from './notes.ts';
import { showTrial } from './result.ts';
import { describeShown, indexRewrites, type Shown } from './suggestions.ts';
import { summariseTrial } from './terminal/outcome.ts';

type Allowance = ReturnType<typeof indexAllowances>;

interface Case {
  name: string;
  file?: string | undefined;
  line?: number | undefined;
  result?: { tag: 'failure' | 'error' | 'skipped'; message: string; type?: string; text?: string } | undefined;
  output?: string;
}

/** XML 1.0 has no way to write these, not even as references. */
const clean = (text: string): string => harmless(text).replace(/[\p{Cs}\ufffe\uffff]/gu, escapeUnit);

/** A suite for each skill, with a case for each trial, warning and untested line. */
export function junitReport(report: Report): string {
  const { match, whole } = report;
  const allowance = indexAllowances(report);
  const doubts = placeFindings(report).filter(({ finding }) => finding.status !== 'fail');
  const suites = grouped(match.trials, ({ skillPath }) => skillPath).map((trials) => {
    const { path, inRepository } = report.locate(trials[0]);
    const file = inRepository ? path : undefined;
    const cases = trials.map((trial): Case => ({ ...toCase(trial, allowance), file }));
    const own = doubts.filter(({ finding }) => finding.skillPath === trials[0].skillPath);
    const lines = match.lines?.filter(({ skillPath }) => skillPath === trials[0].skillPath) ?? [];
    cases.push(...own.map(toDoubtCase), ...lines.map((line) => toLineCase(line, report)));
    return { name: nameSkill(trials[0]), file, cases };
  });
  // Readers merge cases of one name, and a collection may hold a skill's name twice.
  for (const same of grouped(suites, ({ name }) => name).filter(({ length }) => length > 1)) {
    for (const [at, suite] of same.entries()) suite.name += ` (${suite.file ?? at + 1})`;
  }
  const others = [...listNotes(match), ...listConfirmNotes(match)].map(
    (name): Case => ({ name, result: { tag: 'skipped', message: name } }),
  );
  for (const message of listGaps(match, whole))
    others.push({ name: message, result: { tag: 'error', type: 'incomplete', message } });
  if (others.length > 0) suites.push({ name: 'crashtest', file: undefined, cases: others });

  const { skipped, ...totals } = countCases(suites.flatMap(({ cases }) => cases));
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8' }).att({ name: 'crashtest', ...totals });
  for (const { name: classname, cases } of suites) {
    const suite = root.ele('testsuite', { name: clean(classname), ...countCases(cases) });
    for (const { name, file, line, result, output } of cases) {
      const node = suite.ele('testcase', {
        classname: clean(classname),
        name: clean(name),
        file: file && clean(file),
        line,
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

function toCase(trial: TrialResult, allowance: Allowance): Case {
  const { card, seed, arm, id, outcome, reproduce } = trial;
  const { look, words } = showTrial(trial);
  const effects = trial.effects.length > 0 ? [`Effects: ${summariseEffects(trial.effects)}.`] : [];
  return {
    name: `${card} with ${namePlayer(trial)}, seed ${seed}${arm === 'skill' ? '' : `, ${arm}`}`,
    result: toResult(trial, allowance),
    output: [
      `Trial ${id}`,
      ...(outcome === 'victory' && look !== 'victory' ? [`Result: ${words}.`] : []),
      `Reproduce: ${reproduce}`,
      ...describeOffer(trial),
      ...effects,
      ...describeUnrun([trial]),
      ...describeGuarded([trial]),
    ].join('\n'),
  };
}

function toResult(trial: TrialResult, allowance: Allowance): Case['result'] {
  const { arm, outcome, error } = trial;
  if (arm !== 'skill') return { tag: 'skipped', message: `Only for comparison: ${outcome}.` };
  if (outcome === 'victory') return undefined;
  const message = summariseTrial(trial);
  if (outcome === 'not-applicable') return { tag: 'skipped', message: `Not applicable: ${message}.` };
  if (outcome === 'error') return { tag: 'error', type: error?.code ?? 'error', message: error?.message ?? '' };
  const findings = having(listTrialFindings(trial), outcome === 'defeat' ? 'fail' : 'untested');
  const show = indexRewrites(findings);
  const text = findings.flatMap((finding) => listEvidence(finding, show(finding))).join('\n');
  if (outcome === 'inconclusive') {
    // An untested line has a case of its own, and is one error however many trials it left open.
    return findings.length > 0
      ? { tag: 'skipped', message: `Inconclusive: ${message}`, text }
      : { tag: 'error', type: outcome, message };
  }
  const allowed = findings.map(allowance);
  return allowed[0] && allowed.every(Boolean)
    ? { tag: 'skipped', message: `${allowed[0]} ${message}`, text }
    : { tag: 'failure', type: outcome, message, text };
}

function listEvidence(finding: LineFinding, shown: Shown): string[] {
  const { check, message, also = [], command, overlapping = [], lost, output, next } = finding;
  return [
    ...[message, ...also].map((each) => `${check}: ${each}`),
    ...[command ?? [], overlapping].flat().map((each) => `  ${formatPlace(finding) || '$'} ${each}`),
    ...(lost?.lines ?? []).map((line) => `  | ${line}`),
    ...[output, next].flatMap((each) => each ?? []),
    ...describeShown(shown, finding),
  ];
}

/** A line of a `confirm`. Its trials carry the failures, so that none is counted twice. */
function toLineCase(line: ConfirmedLine, { locate }: Report): Case {
  const [location, message] = [locate(line, line), describeLine(line)];
  const problem: Case['result'] =
    line.status === 'not-tested' ? { tag: 'error', type: line.status, message } : { tag: 'skipped', message };
  return {
    name: `${formatPlace(line)} ${line.command.split('\n')[0]} with ${namePlayer(line)}`,
    ...(location.inRepository && { file: location.path, line: location.line }),
    result: line.status === 'avoided' ? undefined : problem,
    output: message,
  };
}

/** JUnit has no warnings, and a skipped case is shown where a passed one is not. */
function toDoubtCase(placed: Placed): Case {
  const { finding, location, level } = placed;
  const { status, check, code, command, message } = finding;
  const where = [formatPlace(finding), command?.split('\n')[0]].filter(Boolean).join(' ');
  const about = { message: status === 'warn' ? `Warning: ${message}` : message, text: describeFinding(placed) };
  const failure: Case['result'] =
    status === 'warn' ? { tag: 'failure', type: 'warning', ...about } : { tag: 'error', type: code, ...about };
  return {
    name: `${code === check ? check : `${check} (${code})`}${where && ` at ${where}`} with ${namePlayer(finding)}`,
    ...(location.inRepository && { file: location.path, line: location.line }),
    result: level === 'error' ? failure : { tag: 'skipped', ...about },
  };
}
