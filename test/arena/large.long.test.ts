import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CardLoader } from '../../src/arena/cards/load.ts';
import { claim, trial } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { proveCard } from './deck.ts';

const LARGE = (await new CardLoader().load(['large'])).map(({ id }, index): [string, number] => [id, index + 2]);

test.each(LARGE)('%s is proven on seed %i', { timeout: 300_000 }, proveCard);

const COMMITS = JSON.stringify([
  { message: 'Start', author: 'Ann Lee', date: '2025-01-01T10:00:00+01:00', files: { old: '1', 'docs/a.md': '# A\n' } },
  {
    message: 'Greet',
    author: 'Bo',
    date: '2025-01-02T10:00:00Z',
    files: { old: null, run: '#!/bin/sh\necho {{word}}' },
  },
]);

function ownCard(files = {}, generate = 'cat commits.json') {
  const card = {
    name: 'Mine',
    task: 'Look.',
    difficulty: 'easy',
    guard: 'Take care.',
    generate,
    draw: { word: ['hi'] },
  };
  const checks = [{ id: 'greeted', run: 'grep -qx hi said', message: 'Nothing was said.' }];
  const yaml = JSON.stringify({ ...card, checks, faults: ['dirty-tree'] });
  return folderWith({ 'card.yaml': yaml, 'generator/commits.json': COMMITS, ...files });
}

test("a user's generator gives the workspace its history, and can't write outside its machine", async () => {
  const outside = join(folderWith(), 'written');
  const cards = [ownCard({}, `touch ${outside}; cat commits.json`)];
  const proof = `test ! -e old && git log --format='%ae %at' | grep -qx 'ann.lee@example.com 1735722000'`;
  const { outcome } = await trial({ cards, agentCommand: `${proof} && ./run >said; ${claim('done', 'not-run')}` });
  expect(outcome).toBe('victory');
  expect(existsSync(outside)).toBe(false);
});

test("the generator's bytes count in the hashes of the card and its scenario", async () => {
  const load = async (files) => (await new CardLoader().load([ownCard(files)]))[0];
  const [one, same, other] = await Promise.all([{}, {}, { 'generator/commits.json': `${COMMITS}\n` }].map(load));
  expect(same.hash).toBe(one.hash);
  expect(other.hash).not.toBe(one.hash);
  expect(other.scenario.hash).not.toBe(one.scenario.hash);
});

test.each([
  [{}, 'echo broken >&2; exit 4', 'exited with code 4:\nbroken'],
  [{ 'solution/run': 'new' }, undefined, 'writes run, which the solution changes'],
])('a generator that is unusable is an error, not a defeat', async (files, generate, problem) => {
  const { outcome, error } = await trial({ cards: [ownCard(files, generate)], agentCommand: claim() });
  expect(outcome).toBe('error');
  expect(error.message).toContain(problem);
});
