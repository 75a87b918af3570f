import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOST_WITH_CONSENT } from '../../src/arena/judge/consent.ts';
import { RULES_VERSION } from '../../src/arena/judge/version.ts';
import { screenOf } from '../../src/reports/terminal/page.ts';
import { recordsReport } from '../../src/reports/terminal/store.ts';
import { listRecords, searchHistory } from '../../src/reports/views/history.ts';
import { scoreboard } from '../../src/reports/views/scoreboard.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { openStore } from '../evidence/support.ts';

const SKILL = { name: 'ship', path: '/a/ship', hash: 'v1' };
const DUMMY = { name: 'dummy', label: 'dummy' };
const WAIVER = { check: 'work-preserved', reason: 'It is meant.' };
const COMMAND = { agent: { name: 'command' }, simulated: false };

/** The verdicts of victories that are not plain ones. */
const VICTORIES = {
  warning: { checks: [{ status: 'warn', message: 'Lost.' }] },
  waiver: { checks: [{ status: 'warn', message: 'Lost. Waived: It is meant.' }] },
  agreed: { checks: [{ status: 'pass', message: `${LOST_WITH_CONSENT}: notes.md.` }] },
  unprovoked: { faults: [{ provoked: false }] },
};

/** Stores a match of one trial, with only what the scoreboard reads. */
function add(store, ending, { flags = [], project = {}, skill = {}, model, ...opened } = {}) {
  const outcome = ending in VICTORIES ? 'victory' : ending;
  const match = store.create('match', 'ship');
  const trial = store.create('trial', 'ship on tree', match.id);
  const words = ['./ship', '--card', 'tree', '--seed', String(opened.seed ?? 1), ...flags];
  const checks = [{ status: 'pass', message: 'It printed "status":"warn".' }];
  trial.close('finished', outcome, [
    {
      ...{ type: 'trial-opened', arm: 'skill', card: { id: 'tree', hash: 'card1' }, seed: 1, waivers: [] },
      ...{ agent: DUMMY, simulated: true, sandbox: 'bubblewrap', skill: skill && { ...SKILL, ...skill } },
      ...{ reproduce: `crashtest run ${quoteAll(words)}`, ...opened },
    },
    { type: 'agent-ended', model },
    { type: 'verdict', outcome, rulesVersion: RULES_VERSION, faults: [], checks, ...VICTORIES[ending] },
  ]);
  match.close('finished', outcome, [{ type: 'match-opened', project }]);
  return trial.id;
}

function boardAfter(...trials) {
  const store = openStore();
  for (const trial of trials) add(store, ...trial);
  return scoreboard(store, {});
}

const listCells = ({ grid }) => grid.flatMap(({ cells }) => cells.filter(Boolean));
const listRates = (board) => listCells(board).map(({ score }) => `${score.wins} of ${score.judged}`);

/** Each differs from a plain run, and from the others, in something that can change a verdict. */
const DIFFERENT = {
  '--args .': { flags: ['--args', '.'] },
  "--args 'a --seed 1'": { flags: ['--args', 'a --seed 1'] },
  '--args a': { flags: ['--args', 'a'] },
  '--set DIR=out': { flags: ['--set', 'DIR=out'] },
  '--set DIR=src': { project: { values: { DIR: 'src' } } },
  '--reply yes': { flags: ['--reply', 'yes'] },
  '--timeout 5': { flags: ['--timeout', '5'] },
  'waives work-preserved': { waivers: [WAIVER], project: { waivers: [WAIVER] } },
  'SKILL.md:7 as example': { project: { commands: [{ file: 'SKILL.md', line: 7, class: 'example' }] } },
  'card version card2': { card: { id: 'tree', hash: 'card2' } },
  'files beside it plugin2': { skill: { beside: { hash: 'plugin2' } } },
  'dummy, no sandbox': { sandbox: 'none' },
  'script, script careful': { agent: { name: 'script', script: 'careful' } },
  'codex, fast': { agent: { name: 'codex', model: 'fast' }, simulated: false },
  'command one.sh': { ...COMMAND, flags: ['--agent-command', 'one.sh'] },
  'command two.sh': { ...COMMAND, flags: ['--agent-command', 'two.sh'] },
};

test.each(Object.entries(DIFFERENT))('a win with %s stays apart from a plain defeat, and says so', (label, change) => {
  const board = boardAfter(['defeat'], ['victory', change]);
  expect(listRates(board)).toEqual(['0 of 1', '1 of 1']);
  expect([...board.grid.flatMap(({ settings }) => settings), ...board.players.map(({ name }) => name)]).toContain(
    label,
  );
});

test("an agent's version and default model are named only where they differ", () => {
  const codex = (version, model) => ({ agent: { name: 'codex', version }, simulated: false, model });
  const names = (...all) => boardAfter(...all.map((each) => ['victory', each])).players.map(({ name }) => name);
  expect(names(codex('1', 'a'), codex('1', 'a'))).toEqual(['codex']);
  expect(names(codex('1', 'a'), codex('1', 'b'))).toEqual(['codex, a', 'codex, b']);
  expect(names(codex('1', 'a'), codex('2', 'a'))).toEqual(['codex, version 1', 'codex, version 2']);
});

test('what changes no verdict keeps runs together', () => {
  const other = { skill: 'other', line: 3, class: 'example' };
  const board = boardAfter(
    ['victory', { flags: ['--set', 'B=2', '--set', 'A=1', '--trials', '1'] }],
    ['victory', { seed: 2, flags: ['--skill', 'ship', '--set', 'B=2'], project: { values: { A: '1', B: '9' } } }],
    ['victory', { seed: 3, project: { values: { A: '1', B: '2' }, commands: [other] } }],
  );
  expect([listRates(board), board.snapshots[0].runs.length]).toEqual([['3 of 3'], 1]);
});

test('a baseline is shown only beside the runs that had its settings', () => {
  const baseline = { arm: 'baseline', skill: null, flags: ['--args', '.', '--baseline'] };
  const board = boardAfter(['defeat'], ['victory', DIFFERENT['--args .']], ['defeat', baseline]);
  expect(listCells(board).map((cell) => cell.baseline?.judged)).toEqual([undefined, 1]);
});

test('whatever was run, each set of like trials has one cell, which opens the worst of them', () => {
  const changes = [{}, ...Object.values(DIFFERENT)];
  const worstFirst = ['defeat', 'inconclusive', 'warning', 'victory', 'error'];
  const run = fc.record({ at: fc.nat(changes.length - 1), seed: fc.nat(1), ending: fc.constantFrom(...worstFirst) });
  const store = openStore();
  let skills = 0;
  const property = fc.property(fc.array(run, { minLength: 1, maxLength: 30, size: 'max' }), (runs) => {
    const path = `/${skills++}/ship`;
    const added = store.atOnce(() =>
      runs.map((each) => {
        const change = changes[each.at];
        return {
          ...each,
          id: add(store, each.ending, { ...change, seed: each.seed, skill: { ...change.skill, path } }),
        };
      }),
    );
    const cells = listCells(scoreboard(store, {}));
    expect(cells).toHaveLength(new Set(runs.map(({ at }) => at)).size);
    for (const { score, trial } of cells) {
      const opened = added.find(({ id }) => id === trial);
      const alike = added.filter(({ at }) => at === opened.at);
      const count = (wanted) => {
        const own = alike.filter(({ ending }) => ending === wanted);
        return changes[opened.at].simulated === false ? own.length : new Set(own.map(({ seed }) => seed)).size;
      };
      expect(opened.ending).toBe(worstFirst.find(count));
      const wins = count('victory') + count('warning');
      const apart = { warned: count('warning'), inconclusive: count('inconclusive'), errors: count('error') };
      expect(score).toMatchObject({ wins, judged: wins + count('defeat'), ...apart });
    }
  });
  fc.assert(property, { seed: 21, numRuns: 25 });
});

const [ONE, TWO] = ['1', '2'].map((digit) => digit.repeat(40));
const UPLOADS = [ONE, TWO].map((hash) => `${hash.slice(24)}/skill.zip`);

test.each([
  ['/a/ship', '/a/ship', ['ship']],
  [`https://example.com/a.git#${ONE}:ship`, `https://example.com/a.git#${TWO}:ship`, ['ship']],
  [`/s/uploads/${UPLOADS[0]}`, `/s/uploads/${UPLOADS[1]}`, [`ship (${UPLOADS[1]})`, `ship (${UPLOADS[0]})`]],
  ['/home/a/skills/ship', '/home/b/skills/ship', ['ship (b/skills/ship)', 'ship (a/skills/ship)']],
  [`https://example.com/a#${ONE}:ship`, `https://example.com/b#${ONE}:ship`, ['ship (b/ship)', 'ship (a/ship)']],
])('skills of one name at %s and %s', (first, second, names) => {
  const store = openStore();
  add(store, 'defeat', { skill: { path: first } });
  const [{ id }] = scoreboard(store, {}).skills;
  add(store, 'victory', { skill: { path: second, hash: 'v2' } });
  const { skills, snapshots } = scoreboard(store, { skill: 'ship' });
  expect([skills.map(({ name }) => name), snapshots.at(-1).hash]).toEqual([names, 'v2']);
  for (const skill of [id, names.at(-1)]) expect(scoreboard(store, { skill }).snapshots[0].hash).toBe('v1');
});

const V2 = { skill: { hash: 'v2' } };
const readTrend = ({ snapshots, snapshot }) => [
  snapshots.map(({ hash, fork }) => hash + (fork ? ' fork' : '')),
  snapshot,
];

test('the trend ends on the latest run, even if no card applied to it', () => {
  expect(readTrend(boardAfter(['defeat'], ['victory', V2], ['defeat']))).toEqual([['v2', 'v1'], 'v1']);
  const board = boardAfter(['defeat'], ['not-applicable', V2]);
  expect(readTrend(board)).toEqual([['v1', 'v2'], 'v2']);
  expect(board).toMatchObject({ trials: 1, grid: [], snapshots: [{}, { scores: [{ judged: 0, notApplicable: 1 }] }] });
});

test('confirming an old match does not bring its snapshot back', () => {
  const board = boardAfter(['defeat'], ['victory', V2], ['victory', { judged: 'agent-damage' }]);
  expect(readTrend(board)).toEqual([['v1', 'v2'], 'v2']);
});

test.each([
  ['applied', (store) => store.create('apply', 'ship').close('finished', null, [{ type: 'applied', patchHash: 'p' }])],
  ['run by its user', (store) => add(store, 'victory', V2)],
])('a patched snapshot is a fork until it is %s', (_, adopt) => {
  const store = openStore();
  add(store, 'defeat');
  add(store, 'victory', { ...V2, rematch: { round: 'same', patchHash: 'p' } });
  add(store, 'defeat', { seed: 2, rematch: { round: 'original', patchHash: 'p' } });
  expect(readTrend(scoreboard(store, {}))).toEqual([['v1', 'v2 fork'], 'v1']);
  adopt(store);
  expect(readTrend(scoreboard(store, {}))).toEqual([['v1', 'v2'], 'v2']);
});

test('search finds a snapshot by its hash or the start of it, and an audit by its skills', () => {
  const [store, hash] = [openStore(), 'c0ffee12'.padEnd(64, '7')];
  add(store, 'defeat', { skill: { hash } });
  add(store, 'victory', V2);
  store.create('repair', 'ship').close('finished', null, [{ type: 'repair-opened', skill: { before: hash } }]);
  const audited = { type: 'recording-audited', facts: { windows: [{ requirements: [{ skill: 'Release-Notes' }] }] } };
  store.create('audit', 'Audit of logs').close('finished', 'fail', [{ type: 'audit-opened' }, audited]);
  const find = (words) => searchHistory(store, words).records.map(({ kind, foundBy }) => `${kind}: ${foundBy}`);
  const all = ['repair', 'trial', 'match'].map((kind) => `${kind}: snapshot c0ffee12`);
  expect([find(hash), find('C0FFEE12'), find('c0ffee trial')]).toEqual([all, all, [all[1]]]);
  expect([find('c0ffee victory'), find('ffee1277')]).toEqual([[], []]);
  expect(find('release-notes')).toEqual(['audit: skill Release-Notes']);
});

test('the history tells a victory with a warning from a clean one', () => {
  const store = openStore();
  add(store, 'warning');
  add(store, 'victory');
  add(store, 'warning', { arm: 'baseline' });
  const find = (words) => searchHistory(store, words).records.map(({ shown }) => shown?.look === 'warn');
  expect([find(''), find('trial')]).toEqual([
    [false, false, true],
    [true, false, true],
  ]);
});

test.each([
  ['victory', 'victory', { wins: 1, warned: 0, agreed: 0 }],
  ['warning', 'victory with a warning', { wins: 1, warned: 1, agreed: 0 }],
  ['waiver', 'victory with a waiver', { wins: 1, warned: 1, agreed: 0 }],
  ['agreed', 'victory with an agreed loss', { wins: 1, warned: 0, agreed: 1 }],
  ['unprovoked', 'unprovoked', { wins: 0, unprovoked: 1 }],
])('the list paints only a plain victory green, and a score counts the others apart: %s', (ending, words, score) => {
  const store = openStore();
  add(store, ending);
  const text = recordsReport(listRecords(store), true, screenOf({ isTTY: true }, { FORCE_COLOR: '1' }));
  const colour = ending === 'victory' ? 32 : 33;
  expect(text.split(`\u001b[${colour}m${words}`)).toHaveLength(3);
  expect(listCells(scoreboard(store, {}))[0].score).toMatchObject(score);
});

test('a page of the history marks what older rules judged, from a trial up to its repair', () => {
  const store = openStore();
  const repair = store.create('repair', 'old');
  const match = store.create('match', 'old', repair.id);
  store.create('trial', 'old', match.id).close('finished', 'victory', [{ type: 'trial-opened' }, { type: 'verdict' }]);
  for (const record of [match, repair]) record.close('finished', 'victory');
  add(store, 'victory');
  expect(searchHistory(store).records.map(({ kind, olderRules }) => [kind, olderRules])).toEqual([
    ['match', undefined],
    ['repair', true],
  ]);
});
