import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/arena/judge/version.ts';
import { packageRoot, packageVersion } from '../../src/system/paths.ts';
import { parseBundle, verifyBundle } from '../../src/verify/verify.ts';
import { newUser } from '../support/cli.ts';

const FIXTURES = join(packageRoot(), 'test/fixtures/formats');

// A verdict that names today's rules is held to them, so a judge that changes after a release fails here.
test("the judge gives the last release's verdicts, or else its version was raised by one", async () => {
  const bundle = parseBundle(gunzipSync(readFileSync(join(FIXTURES, packageVersion(), 'match.bundle.json.gz'))));
  const { problems, records } = await verifyBundle(bundle);
  expect(problems, 'raise RULES_VERSION').toEqual([]);
  expect([RULES_VERSION - 1, RULES_VERSION]).toContain((records[0]?.recorded ?? records[0])?.rulesVersion);
});

describe.each(readdirSync(FIXTURES))('what %s stored', (version) => {
  const folder = join(FIXTURES, version);
  const read = (name) => gunzipSync(readFileSync(join(folder, `${name}.gz`)));
  const { records, shown, own } = JSON.parse(read('expected.json').toString());

  test('its store opens whole, verifies, and takes new records', async () => {
    const user = newUser();
    mkdirSync(user.store, { recursive: true });
    writeFileSync(join(user.store, 'store.db'), read('store.db'));
    expect((await user.json('list', '--all')).records).toMatchObject(records);
    expect(Object.keys(shown).length).toBeGreaterThan(10);
    for (const [id, expected] of Object.entries(shown))
      expect(JSON.parse((await user.json('show', id)).stdout)).toMatchObject(expected);
    expect(await user.json('verify')).toMatchObject({ code: 0, problems: [], checked: records.length });
    expect((await user.run('run', join(packageRoot(), 'samples/careless'), '--card', 'dirty-tree')).code).toBe(1);
  });

  test('its bundles verify, and import as the same records', async () => {
    const user = newUser();
    const names = readdirSync(folder).flatMap((name) => /^(.*\.bundle\.json)\.gz$/.exec(name)?.[1] ?? []);
    for (const name of names) writeFileSync(join(user.cwd, name), read(name));
    const imported = await user.json('import', ...names);
    expect(imported.code, imported.stdout).toBe(0);
    const held = (await user.json('list', '--all')).records;
    expect(held.length).toBeGreaterThan(names.length);
    const facts = ({ id, kind, state, outcome }) => ({ id, kind, state, outcome });
    expect(records.map(facts)).toEqual(expect.arrayContaining(held.map(facts)));
  });

  test('its card, config and plan mean the same', async () => {
    const user = newUser();
    for (const name of readdirSync(folder).filter((each) => !each.endsWith('.gz')))
      cpSync(join(folder, name), join(user.cwd, name), { recursive: true });
    expect((await user.json('run', join(packageRoot(), 'samples/careless'))).trials).toMatchObject([own.trial]);
    expect((await user.json('journey', 'plan', 'journeys/checkout.yaml', '--allow-local')).planHash).toBe(own.planHash);
  });
});
