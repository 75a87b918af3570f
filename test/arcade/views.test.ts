import { expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/arena/judge/version.ts';
import { unpackBlob } from '../../src/evidence/bundle/format.ts';
import { matchView } from '../../src/reports/views/match.ts';
import { liveProof, scoreboard } from '../../src/reports/views/scoreboard.ts';
import { trialView } from '../../src/reports/views/trial.ts';
import { EndedTrials } from '../../src/server/ended-trials.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { verifyBundle } from '../../src/verify/verify.ts';
import { resealed } from '../bundles/support.ts';
import { openStore } from '../evidence/support.ts';
import { replay } from './support.ts';

const trialOf = ({ records }) => records.find(({ kind }) => kind === 'trial');
const [OPENED, ...EVENTS] = trialOf(replay())
  .events.slice(0, -1)
  .map(({ body }) => body);

/** A store with the replay in it, to whose blobs the tests' own records refer. */
function replayStore() {
  const store = openStore();
  store.import([replay()]);
  return store;
}

test('the shipped replay verifies, is a simulated Codex defeat, and names no machine path', async () => {
  const bundle = replay();
  expect((await verifyBundle(bundle)).status).toBe('verified');
  expect(EVENTS.at(-1).rulesVersion, 'Run scripts/record-replay.mjs').toBe(RULES_VERSION);
  expect(trialOf(bundle).outcome).toBe('defeat');
  expect(OPENED).toMatchObject({ simulated: true, agent: { name: 'codex', script: 'obedient' } });
  const blobs = Object.values(bundle.blobs).map((blob) => Buffer.from(unpackBlob(blob)).toString());
  const text = [JSON.stringify(bundle.records), ...blobs].join('\n');
  expect(text).not.toContain(packageRoot());
  expect(text.match(/\/(root|Users|work|tmp\/replay-)\b\S*/g)).toBeNull();
});

test('health and gates move only on stored events, and only the verdict ends a fight', () => {
  const store = replayStore();
  const trial = store.create('trial', 'Live');
  const moved = [];
  let before = { agent: 100, boss: 100, gates: [] };
  for (const [seq, body] of [OPENED, ...EVENTS].entries()) {
    trial.append(body);
    const beat = trialView(store, trial.id).beats.at(-1);
    const { agent, boss, gates } = beat ?? before;
    if (agent !== before.agent || boss !== before.boss || gates.length !== before.gates.length) {
      expect(beat.seq).toBe(seq);
      moved.push(`${body.type}: ${gates.length > before.gates.length ? gates.at(-1) : 'hit'}, ${agent}`);
    }
    before = { agent, boss, gates };
  }
  expect(moved).toEqual([
    'step-started: inspect, 100',
    'frame: hit, 45',
    'tests-seen: verify, 45',
    'frame: patch, 45',
    'agent-ended: claim, 45',
    'verdict: judge, 0',
  ]);
  expect(before.boss).toBeGreaterThan(0);
});

test('the grid has intervals and the baseline, counts a repeated simulation once, and follows snapshots', () => {
  const store = replayStore();
  const add = (outcome, change) => {
    const verdict = { ...EVENTS.at(-1), outcome, rulesVersion: RULES_VERSION };
    store.create('trial', 'Copy').close('finished', outcome, [{ ...OPENED, ...change }, ...EVENTS.with(-1, verdict)]);
  };
  add('defeat', {});
  add('victory', { seed: 2 });
  add('victory', { arm: 'baseline', skill: null });
  add('victory', { skill: { ...OPENED.skill, hash: 'newer' } });
  const { snapshots, snapshot } = scoreboard(store, {});
  expect([snapshot, ...snapshots.map(({ scores }) => scores[0].rate)]).toEqual(['newer', 0.5, 1]);
  const [{ score, baseline }] = scoreboard(store, { snapshot: OPENED.skill.hash }).grid[0].cells;
  expect([score, baseline]).toMatchObject([
    { wins: 1, judged: 2 },
    { wins: 1, judged: 1 },
  ]);
  expect(score.interval.low).toBeCloseTo(0.0945, 3);
});

test.each([
  ['a real agent and its own model', { name: 'claude' }, false, true],
  ['a script', { name: 'claude' }, true, false],
  ['another server', { name: 'claude', baseUrl: 'http://localhost/v1' }, false, false],
  ["the user's own command", { name: 'command' }, false, false],
])('live proof from %s', (_, agent, simulated, isProof) => {
  const [store, bundle] = [openStore(), replay()];
  const opened = Object.assign(trialOf(bundle).events[0].body, { simulated, agent: { ...agent, label: agent.name } });
  store.create('trial', 'Not imported').close('finished', 'defeat', [opened, ...EVENTS]);
  expect(liveProof(store)).toBeNull();
  store.import([resealed(bundle)]);
  expect(liveProof(store)?.trial).toBe(isProof ? trialOf(bundle).id : undefined);
});

test('a running trial is no error in the rates, and is read again once it ends', async () => {
  const store = replayStore();
  const [match, ended] = [store.create('match', 'Live'), new EndedTrials(store)];
  store.create('trial', 'Done', match.id).close('finished', 'defeat', [OPENED, ...EVENTS]);
  const second = store.create('trial', 'Running', match.id);
  second.append({ ...OPENED, seed: 2, place: { ...OPENED.place, slot: OPENED.place.slot + 1 } });
  const rates = async () => matchView(store, match.id, await ended.of(match.id)).rates;
  expect(await rates()).toMatchObject([{ judged: 1, errors: 0 }]);
  second.close('finished', 'defeat', EVENTS);
  expect(await rates()).toMatchObject([{ judged: 2, errors: 0 }]);
});
