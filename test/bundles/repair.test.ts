import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/system/sha256.ts';
import { parseBundle, verifyBundle } from '../../src/verify/verify.ts';
import { newUser } from '../support/cli.ts';
import { resealed } from './support.ts';

test("the demo plays the whole loop, its repair is recomputed from a bundle, and another patch can't take its place", async () => {
  const user = newUser();
  const demo = await user.json('demo');
  expect(demo).toMatchObject({
    code: 0,
    match: { outcome: 'defeat' },
    repair: { approvedBy: 'demo', applied: false, comparison: { after: { outcome: 'victory' } } },
    scripts: [
      { outcome: 'defeat', score: 75 },
      { outcome: 'victory', score: 100 },
    ],
  });
  expect(demo.stderr).toContain('approved its own sample');
  const { id } = demo.repair;
  const { status, records } = await user.json('export', id, '--out', 'repair.json');
  expect(status).toBe('verified');
  expect(records.find((record) => record.id === id)).toMatchObject({
    outcome: 'victory',
    checks: ['links', 'patch', 'approval', 'outcome', 'title'].map((check) => ({ id: check, status: 'recomputed' })),
  });
  const other = newUser({ cwd: user.cwd });
  await other.run('import', 'repair.json');
  expect((await other.run('show', id)).stdout).toMatch(/Observed improvement.*can't be approved or applied here/s);

  const problemsOf = async (edit) => {
    const bundle = parseBundle(readFileSync(join(user.cwd, 'repair.json')));
    const repair = bundle.records.find((record) => record.id === id);
    edit(bundle, repair, (type) => repair.events.find(({ body }) => body.type === type).body);
    return (await verifyBundle(resealed(bundle))).problems.map(({ message }) => message).join(' ');
  };
  expect(await problemsOf((_, __, body) => Object.assign(body('approved'), { hash: sha256('') }))).toContain(
    'the approved hash is not the proposed one',
  );
  expect(await problemsOf((_, __, body) => Object.assign(body('round-ended'), { head: sha256('') }))).toContain(
    'not the one that the repair recorded',
  );
  const swapped = await problemsOf((bundle, repair, body) => {
    const { hash } = body('proposed');
    const text = bundle.blobs[hash].text.replace(/^\+(?!\+).+/m, '$& Really.');
    delete bundle.blobs[hash];
    bundle.blobs[sha256(text)] = { text };
    repair.events = JSON.parse(JSON.stringify(repair.events).replaceAll(hash, sha256(text)));
  });
  expect(swapped).toContain('did not play the approved patch');
});
