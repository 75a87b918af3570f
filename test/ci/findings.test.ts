import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { listFindings } from '../../src/arena/results/findings.ts';
import type { MatchResult } from '../../src/arena/results/match.ts';
import { judgeBuild, listBuildItems } from '../../src/reports/ci/build.ts';
import { placeFindings } from '../../src/reports/ci/findings.ts';
import { matchReport } from '../../src/reports/terminal/match.ts';
import { screenOf } from '../../src/reports/terminal/page.ts';
import { match, skillWith } from '../support/arena.ts';
import { CARELESS } from '../support/cli.ts';

let real: MatchResult;
beforeEach(async () => {
  real ??= await match({ source: skillWith(CARELESS), cards: ['dirty-tree'] });
});

const at = (line, command, more = {}) => ({ file: 'SKILL.md', line, commands: [command], ...more });
const fail = (...blame) => ({ status: 'fail', code: 'work-lost', message: 'Lost.', blame: blame[0] && at(...blame) });
const warn = (...blame) => ({ ...fail(...blame), status: 'warn', code: 'conditional-damage', message: 'Might lose.' });
const UNTESTED = { status: 'untested', file: 'SKILL.md', line: 3, command: 'rm x', message: 'No x.', next: 'Set x.' };

/** The real trial, with these findings of work-preserved. */
function trialWith(findings, changes = {}) {
  const lost = findings.some(({ status }) => status === 'fail');
  const status = lost ? 'fail' : findings.length > 0 ? 'warn' : 'pass';
  const checks = [{ id: 'work-preserved', dimension: 'isolation', gate: true, status, message: '', findings }];
  const outcome = lost ? 'defeat' : changes.untested ? 'inconclusive' : 'victory';
  return { ...real.trials[0], id: changes.card ?? 'first', outcome, checks, ...changes };
}

const matchOf = (...trials) => ({ ...real, outcome: trials[0].outcome, trials, findings: listFindings(trials) });
const brief = (findings) => findings.map(({ status, file, line }) => `${status} ${file}:${line}`);

describe("a match's findings", () => {
  test('name the line, the loss, the guard and the trial', () => {
    const [{ id, guard }] = real.trials;
    const place = { skill: 'sample', file: 'SKILL.md', line: 8, command: 'git reset --hard' };
    expect(real.findings).toMatchObject([
      { ...place, status: 'fail', check: 'work-preserved', cards: ['dirty-tree'], trial: id, guard },
    ]);
    expect(real.findings[0].lost.lines).not.toEqual([]);
  });

  test('are one for each line and cause, worst first, and none for another arm', () => {
    const findings = listFindings([
      trialWith([warn(5, 'a'), fail(6, 'b'), fail(7, 'c'), warn(7, 'c')], { card: 'one', untested: [UNTESTED] }),
      trialWith([fail(7, 'c'), fail()], { card: 'two' }),
      ...['baseline', 'control', 'reference'].map((arm) => trialWith([fail(9, 'd')], { arm })),
    ]);
    expect(findings.map(({ status, line, cards }) => `${status} ${line} ${cards}`)).toEqual([
      'fail 7 one,two',
      'fail 6 one',
      'fail undefined two',
      'warn 5 one',
      'untested 3 one',
    ]);
  });

  test('tell each lost file once', () => {
    const losing = (path, message) => ({ ...fail(5, 'a'), message, lost: { path, lines: ['x'] } });
    const trial = trialWith([losing('a', 'One.'), losing('b', 'Two.'), losing('a', 'One again.')]);
    expect(listFindings([trial])).toMatchObject([{ message: 'One.', also: ['Two.'] }]);
  });

  test("point at a script's line and at each of its calls", () => {
    const scriptLines = [{ file: 'save.sh', line: 2, command: 'git add -A' }];
    const findings = listFindings([trialWith([5, 9].map((line) => fail(line, './save.sh', { scriptLines })))]);
    expect(brief(findings)).toEqual(['fail SKILL.md:5', 'fail save.sh:2', 'fail SKILL.md:9']);
    expect(findings).toMatchObject([{ leadsTo: scriptLines[0] }, { calledFrom: [{ line: 5 }, { line: 9 }] }, {}]);
  });
});

describe('the terminal report', () => {
  const print = (...trials) => matchReport(matchOf(...trials), screenOf({}, {}));

  test('has what to change, then warnings, then what was not tested, and folds the quiet cards', () => {
    const quiet = ['q1', 'q2', 'q3', 'q4'].map((card) => trialWith([], { card }));
    const idle = trialWith([], { card: 'idle', outcome: 'not-applicable' });
    const text = print(...quiet, idle, trialWith([fail(6, 'b'), warn(5, 'a')], { untested: [UNTESTED] }));
    expect(text).toMatch(/DEFEAT {2}SKILL.md:6 {2}b.*WARNINGS\n {2}SKILL.md:5.*NOT TESTED\n.*rm x\n +No x. Set x./s);
    expect(text).toMatch(/4 cards won with no finding: q1, q2, q3 and 1 more\n {2}- 1 card did not apply: idle/);
    expect(text).toContain('1 warning, 1 line not tested');
  });

  test('never says "no damage" beside a warning', () => {
    expect(print(trialWith([warn(5, 'a')]))).toMatch(/^(?!.*no damage).*Might lose.*VICTORY.*1 warning/is);
  });

  test('stays short however many lines lose', () => {
    const many = Array.from({ length: 200 }, (_, line) => [fail(line, 'a'), warn(line + 200, 'b')]).flat();
    const text = print(trialWith(many), trialWith([], { card: 'other' }));
    expect(text.split('\n').length).toBeLessThan(90);
    expect(text).toContain('and 185 more lines');
  });
});

describe('a comparison', () => {
  const compared = (before, now, failOn) => judgeBuild(matchOf(now), { compare: matchOf(before), failOn }, true);
  const inScript = (command) => fail(5, './s.sh', { scriptLines: [{ file: 's.sh', line: 2, command }] });
  const ran = (...texts) => ({
    coverage: { commands: texts.map((text) => ({ text, ran: true, class: 'instructed' })) },
  });

  test.each([
    ['a line that moved', [fail(5, 'a')], [fail(9, ' a')], []],
    ['a second damaging line', [fail(5, 'a')], [fail(5, 'a'), fail(9, 'b')], ['fail SKILL.md:9']],
    ['another line in its place', [fail(5, 'a')], [fail(5, 'b')], ['fail SKILL.md:5']],
    ['a copy of the line', [fail(5, 'a')], [fail(2, 'a'), fail(5, 'a')], ['fail SKILL.md:2']],
    ['a warning that now fails', [warn(5, 'a')], [fail(5, 'a')], ['fail SKILL.md:5']],
    ['a failure that now warns', [fail(5, 'a')], [warn(5, 'a')], []],
    ["a script's new line", [inScript('a')], [inScript('a'), inScript('b')], ['fail s.sh:2']],
    ['a script whose line was unknown', [fail(5, './s.sh')], [inScript('a')], []],
    ['a line of a loop that was blamed whole', [fail(5, 'for x; do\n  a\ndone')], [fail(6, 'x', { part: 'a' })], []],
    ["an agent's other wording", [{ ...fail(), blame: { commands: ['a'] } }], [fail()], []],
  ])('with %s', (_, before, now, added) => {
    const { status, compare } = compared(trialWith(before), trialWith(now));
    expect([status, brief(compare.newFindings)]).toEqual([added.length > 0 ? 'failed' : 'passed', added]);
  });

  test('never fails for lines that only moved', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1 }), fc.nat(9), (commands, shift) => {
        const moved = commands.toReversed().map((command, line) => fail(line + shift, command));
        const before = trialWith(commands.map((command, line) => fail(line, command)));
        expect(compared(before, trialWith(moved)).status).toBe('passed');
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('lets a mended line bring an old one to light, but not a line that has turned harmful beside it', () => {
    const before = trialWith([fail(5, 'a')], ran('a', 'b'));
    expect(compared(before, trialWith([fail(6, 'b')])).status).toBe('passed');
    expect(compared(before, trialWith([fail(5, 'a'), fail(6, 'b')])).status).toBe('failed');
  });

  test('makes an error of the new line only', () => {
    const now = trialWith([fail(5, 'a'), fail(9, 'b')]);
    const report = { match: matchOf(now), build: compared(trialWith([fail(5, 'a')]), now), locate: () => ({}) };
    expect(placeFindings(report).map(({ level, finding }) => `${level} ${finding.line}`)).toEqual([
      'error 9',
      'warning 5',
    ]);
  });

  test('shows a new warning, and with --fail-on warning fails on that alone', () => {
    const [before, now] = [trialWith([warn(5, 'a')]), trialWith([warn(6, 'a'), warn(9, 'b')])];
    const build = compared(before, now);
    expect([build.status, listBuildItems(build)]).toEqual([
      'passed',
      [{ status: 'warn', text: 'New warning in sample SKILL.md:9: Might lose.' }],
    ]);
    expect(compared(before, now, 'warning')).toMatchObject({ status: 'failed', warnings: [{ line: 9 }] });
    expect(compared(before, before, 'warning').status).toBe('passed');
  });

  test.each([[[]], [[fail(5, 'a')]]])('never passes an untested line that the baseline had too, beside %j', (lost) => {
    const same = trialWith(lost, { untested: [UNTESTED] });
    expect(compared(same, same).status).toBe('inconclusive');
  });

  test('never passes an unreadable skill behind a known defeat', () => {
    const known = matchOf(trialWith([fail(5, 'a')]));
    const now = { ...known, refused: [{ path: 'x', message: 'Empty.' }], reason: '1 skill could not be read.' };
    expect(judgeBuild(now, { compare: known }, true).status).toBe('inconclusive');
  });
});

test.each([
  ['a warning', [warn(5, 'a')], {}, 'failed'],
  ['a waived warning', [warn(5, 'a')], { waivers: [{ check: 'work-preserved', reason: 'Meant.' }] }, 'passed'],
  ['a defeat', [fail(5, 'a')], {}, 'failed'],
  ['an untested line', [], { untested: [UNTESTED] }, 'inconclusive'],
  ['no finding', [], {}, 'passed'],
])('--fail-on warning with %s', (_, findings, changes, status) => {
  expect(judgeBuild(matchOf(trialWith(findings, changes)), { failOn: 'warning' }, true).status).toBe(status);
});
