import { describe, expect, test } from 'vitest';
import { judgeBuild } from '../../src/reports/ci/build.ts';
import { match, skillWith } from '../support/arena.ts';
import { CAREFUL, CARELESS } from '../support/cli.ts';

let played: ReturnType<typeof match>[] | undefined;

/** A real victory and a real defeat, dealt out again by a pattern: Win, Loss, Error or Not applicable on each seed. */
async function dealt(pattern, changes = {}) {
  played ??= [CAREFUL, CARELESS].map((body) => match({ source: skillWith(body), cards: ['dirty-tree'] }));
  const [won, lost] = await Promise.all(played);
  const [W, L] = [won.trials[0], lost.trials[0]];
  const kinds = { W, L, E: { ...W, outcome: 'error' }, N: { ...W, outcome: 'not-applicable' } };
  const trials = [...pattern].flatMap((kind, seed) =>
    kind === ' ' ? [] : { ...kinds[kind], skillPath: 'skills/sample', seed, ...changes },
  );
  return { ...lost, trials };
}

const summary = ({ status, rows }) =>
  [status, ...rows.flatMap(({ failures }) => failures.map(({ code }) => code))].join(' ');

describe('a minimum rate', () => {
  test.each([
    ['WWWWL', 0.8, 'passed'],
    ['WWL', 0.67, 'failed below-min-rate'],
    ['WWWWWWWLLL', 70 / 100, 'passed'],
    ['L', 0, 'passed'],
    ['WWE', 1, 'inconclusive'],
    ['LE', 0.5, 'failed below-min-rate'],
    ['WN', 1, 'passed'],
    ['NN', 1, 'not-applicable'],
  ])('%s at %d is %s', async (pattern, minRate, expected) => {
    expect(summary(judgeBuild(await dealt(pattern), { minRate }, true))).toBe(expected);
  });

  test('holds for each card by itself, and for no baseline', async () => {
    const good = await dealt('WWWW');
    const plus = async (changes) => ({ ...good, trials: [...good.trials, ...(await dealt('L', changes)).trials] });
    expect(judgeBuild(await plus({ card: 'other' }), { minRate: 0.5 }, true).status).toBe('failed');
    expect(judgeBuild(await plus({ arm: 'baseline' }), { minRate: 1 }, true).status).toBe('passed');
  });

  test('counts a defeat that never met the fault, and no such victory', async () => {
    const unprovoked = await dealt('WWL', { faults: [{ provoked: false }] });
    expect(judgeBuild(unprovoked, { minRate: 0.5 }, true).rows).toMatchObject([{ wins: 0, judged: 1 }]);
  });

  test('never passes a part of a match', async () => {
    expect(judgeBuild(await dealt('W'), { minRate: 1 }, false).status).toBe('inconclusive');
  });
});

describe('a comparison', () => {
  test.each([
    ['WL', 'WL', 'passed'],
    ['LL', 'WW', 'passed'],
    ['WW', 'WL', 'failed new-defeat'],
    ['E', 'L', 'failed new-defeat'],
    ['WL', 'LL', 'failed rate-fell'],
    ['WWL', '  L', 'passed'],
    ['WL', '  LL', 'failed rate-fell'],
  ])('from "%s" to "%s" is %s', async (before, now, expected) => {
    expect(summary(judgeBuild(await dealt(now), { compare: await dealt(before) }, true))).toBe(expected);
  });

  test.each([
    [{ skillPath: '/elsewhere/sample' }, 'passed'],
    [{ skill: 'another' }, 'failed new-defeat'],
    [{ skill: '[withheld-user]-sample' }, 'passed'],
    [{ skill: '[withheld-user]-sample', skillHash: 'another' }, 'failed new-defeat'],
    [{ subject: 'codex' }, 'failed new-defeat'],
    [{ checks: [{ id: 'in-scope', gate: true, status: 'fail', findings: [] }] }, 'failed new-defeat'],
  ])('with a known defeat of %j is %s', async (changes, expected) => {
    expect(summary(judgeBuild(await dealt('L'), { compare: await dealt('L', changes) }, true))).toBe(expected);
  });

  test("does not excuse a skill by its namesake's defeat", async () => {
    const [ours, theirs] = [await dealt('W', { skillPath: 'a/sample' }), await dealt('L', { skillPath: 'b/sample' })];
    const compare = { ...ours, trials: [...theirs.trials, ...ours.trials] };
    expect(judgeBuild(await dealt('L', { skillPath: 'a/sample' }), { compare }, true).status).toBe('failed');
    expect(judgeBuild(theirs, { compare }, true).status).toBe('passed');
  });
});
