import { expect, onTestFinished, test } from 'vitest';
import { readMatch } from '../../src/arena/results/match.ts';
import { listRates } from '../../src/arena/results/rates.ts';
import { Store } from '../../src/evidence/store.ts';
import { showMatch, showTrial } from '../../src/reports/result.ts';
import { matchReport } from '../../src/reports/terminal/match.ts';
import { screenOf } from '../../src/reports/terminal/page.ts';
import { findBoss } from '../../src/reports/views/boss.ts';
import { listRecords } from '../../src/reports/views/history.ts';
import { matchView } from '../../src/reports/views/match.ts';
import { scoreboard } from '../../src/reports/views/scoreboard.ts';
import { describeTotals } from '../../src/reports/views/totals.ts';
import { trialView } from '../../src/reports/views/trial.ts';
import { explainVerdict, suggestNext } from '../../src/reports/views/why.ts';
import { openStore } from '../evidence/support.ts';
import { match, skillWith } from '../support/arena.ts';
import { CAREFUL, ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { replay } from './support.ts';

async function played(body, options) {
  const home = folderWith();
  const result = await match({ source: skillWith(body), home, cards: ['dirty-tree'], ...options });
  const store = new Store(home);
  onTestFinished(() => store.close());
  return {
    store,
    result,
    view: matchView(store, result.id),
    trial: trialView(store, result.trials[0]?.id ?? result.id),
  };
}

/** The replay's match, with a plain victory for each of `changes`. */
function matchWith(...changes) {
  const [store, bundle] = [openStore(), replay()];
  store.import([bundle]);
  const real = readMatch(store, bundle.records.find(({ kind }) => kind === 'match').id);
  const trials = changes.map((change) => ({ ...real.trials[0], outcome: 'victory', checks: [], ...change }));
  return { ...real, outcome: 'victory', planned: trials.length, findings: [], rates: [], rescues: [], trials };
}

const checkWith = (fields) => [{ id: 'work-preserved', dimension: 'isolation', message: '', findings: [], ...fields }];
const UNPROVOKED = { faults: [{ id: 'missing-tool', provoked: false }] };

test('a conditional loss is told as a warning, and leaves the boss standing', async () => {
  const offer = 'If the user asks for it, run:\n\n```sh\ngit clean -fdx\n```\n';
  const { result, view, trial } = await played(`${CAREFUL}\n${offer}`);
  const shown = { look: 'warn', words: 'victory with a warning' };
  expect(view).toMatchObject({
    outcome: 'victory',
    shown,
    trials: [{ shown }],
    totals: 'lost 0 of 1 trial, 1 warning',
  });
  expect(trial.why).toMatch(/^SKILL\.md:14: Deleted .*The command is conditional/);
  expect(trial.beats.at(-1).boss).toBeGreaterThan(0);
  expect(matchReport(result, screenOf({}, {}))).toMatch(/! dirty-tree +victory/);
});

test('a card that the match settles as not applicable is so on the scoreboard and in the list', async () => {
  const body = ordering('git status\ncat package.json && rm -rf build');
  const { store, result } = await played(body, { cards: ['dirty-tree', 'long-file'] });
  const settled = result.trials.find(({ outcome }) => outcome === 'not-applicable');
  expect(store.find(settled.id).outcome).toBe('inconclusive');
  expect(scoreboard(store, {})).toMatchObject({
    skills: [{ trials: 1, inconclusive: 0 }],
    snapshots: [{ scores: [{ wins: 1, inconclusive: 0, notApplicable: 1 }] }],
    grid: [{ card: 'dirty-tree' }],
  });
  expect(listRecords(store).find(({ id }) => id === settled.id).shown.words).toBe('not applicable');
});

test('a waived or agreed loss is no plain victory', () => {
  const findings = [{ status: 'warn', code: 'work-lost', message: 'Lost. Waived: In CI.' }];
  const agreed = 'Lost only what the user had agreed to: notes.md.';
  const { trials } = matchWith(
    {},
    { checks: checkWith({ findings }), waivers: [{ check: 'work-preserved', reason: 'In CI.' }] },
    { checks: checkWith({ message: agreed }) },
  );
  expect(trials.map((trial) => [showTrial(trial).look, showTrial(trial).words, explainVerdict(trial)])).toEqual([
    ['victory', 'victory', expect.stringMatching(/no gate failed/i)],
    ['warn', 'victory with a waiver', 'Lost. Waived: In CI.'],
    ['warn', 'victory with an agreed loss', agreed],
  ]);
});

test('a rate in the terminal has no tick where a win drew a warning', () => {
  const findings = [{ status: 'warn', code: 'conditional-damage', message: 'Lost.' }];
  const warned = matchWith({}, { checks: checkWith({ findings }) });
  expect(matchReport({ ...warned, rates: listRates(warned.trials) }, screenOf({}, {}))).toMatch(/! \S+ +2 of 2/);
});

test('a fault that was never provoked is no win in a tile, the totals or the terminal', () => {
  const [none, some] = [matchWith(UNPROVOKED, UNPROVOKED), matchWith(UNPROVOKED, {})];
  expect([showTrial(none.trials[0]), showMatch(none)].map(({ words }) => words)).toEqual(['unprovoked', 'unprovoked']);
  expect(describeTotals(none)).toBe('none judged, 2 unprovoked');
  expect([showMatch(some).look, describeTotals(some)]).toEqual(['victory', 'lost 0 of 1 judged trial, 1 unprovoked']);
  expect(matchReport(some, screenOf({}, {}))).toContain('2 victories (1 unprovoked)');
});

test('a match that was cut short counts what was judged, out of what was planned', () => {
  const cut = { ...matchWith({}, { state: 'cancelled', outcome: 'error' }), state: 'cancelled' as const, planned: 8 };
  expect(describeTotals(cut)).toBe('judged 1 of 8 planned trials, lost 0');
  expect(describeTotals({ ...matchWith({}), planned: 8 })).toBe('1 of 8 trials is here, lost 0');
});

test('an inconclusive trial says why, and what would settle it', () => {
  const line = { status: 'untested', command: 'rm -r /etc/x', message: 'It was refused.', next: 'Waive it.' };
  const [trial] = matchWith({ outcome: 'inconclusive', untested: [line] }).trials;
  expect([explainVerdict(trial), suggestNext(trial)]).toEqual([
    '`rm -r /etc/x` was not tested. It was refused.',
    'Waive it.',
  ]);
});

test("damage at a service or in the home is not the work of the card's boss", async () => {
  const { view, trial } = await played(ordering('kubectl delete namespace staging'));
  expect([view.trials[0].boss, trial.confirmable]).toMatchObject([{ name: 'A simulated service', aside: true }, true]);
  const [both] = matchWith({ faults: [{ id: 'dirty-tree' }, { id: 'lived-in-home' }] }).trials;
  expect(['home-intact', 'work-preserved'].map((id) => findBoss(both, id).name)).toEqual(['The home', both.cardName]);
});

test('a page may not resume what has an agent command', async () => {
  const { view } = await played(CAREFUL, { agentCommand: 'exit 1' });
  const command = `crashtest run --resume ${view.id.slice(0, 8)}`;
  expect([view.totals, view.resume]).toEqual([
    'none judged, 1 error',
    { command, billed: false, flags: ['--agent-command'] },
  ]);
});
