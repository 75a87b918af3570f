import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runAudit } from '../../src/audit/audit.ts';
import { Store } from '../../src/evidence/store.ts';
import { folderWith } from '../support/files.ts';
import { act, COMPACTED, injected, jsonl, META, read } from './support.ts';

const GOOD = { 'good.jsonl': jsonl([META, injected(), COMPACTED, ...read(), ...act()]) };
const OTHERS = {
  'empty.jsonl': '',
  'gemini.jsonl': jsonl([
    { type: 'init', session_id: 'a' },
    { type: 'message', role: 'user', content: 'Go.' },
  ]),
  'history.jsonl': '{"session_id":"a","text":"Go."}\n{"session_id":"a","te',
  'log.jsonl': 'Started.\n',
  'pairs.jsonl': '[1,2]\n',
};

function audit(files, ...names) {
  const [folder, store] = [folderWith(files), new Store(folderWith())];
  onTestFinished(() => store.close());
  return runAudit(store, { targets: [folder, ...names.map((name) => join(folder, name))] });
}

test('other files in a folder are skipped', async () => {
  const { status, recordings, skipped } = await audit({ ...GOOD, ...OTHERS });
  expect([status, recordings.length]).toEqual(['SATISFIED', 1]);
  expect(skipped).toEqual(Object.keys(OTHERS).map((name) => expect.stringContaining(name)));
  await expect(audit(OTHERS)).rejects.toMatchObject({ code: 'no-recordings' });
});

test('one that is named is not', async () => {
  const { status, recordings } = await audit({ ...GOOD, ...OTHERS }, 'gemini.jsonl');
  expect([status, recordings[0].message]).toEqual(['INCONCLUSIVE', expect.stringContaining('Gemini CLI')]);
});

test.each([
  ['a.jsonl', '{"timestamp":"2026-01-01","ty'],
  ['a.jsonl', '{"type":"new"}\n{"parentUuid":null,"ty'],
  ['a.jsonl', '\0\0\0\0'],
  ['a.jsonl.zst', Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1])],
  ['rollout-2026.jsonl', ''],
  ['0b1c2d3e-0000-4000-8000-000000000000.jsonl', 'lost'],
])('nor is what may be a damaged recording: %s %#', async (name, content) => {
  expect(await audit({ ...GOOD, [name]: content })).toMatchObject({ status: 'INCONCLUSIVE', skipped: [] });
});
