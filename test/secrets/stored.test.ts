import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { loadSkill } from '../../src/arena/repair/defeats.ts';
import { serialise } from '../../src/evidence/bundle/export.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { bundleOf } from '../bundles/support.ts';
import { openStore } from '../evidence/support.ts';
import { zipOf } from '../skills/support.ts';
import { match, repoWith, skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { ALL_REPORTS, expectNoSecret, marker, reportsIn, secret, storeText } from './support.ts';

const CREDENTIALS = {
  '.pgpass': `db:5432:shop:app:${secret('pg')}\n`,
  '.vault-token': secret('vault'),
  'secrets.yaml': `token: ${secret('yaml')}\nother: ${secret('other')} too\n`,
  'credentials.json': JSON.stringify({ key: secret('json') }),
  '.env': Buffer.from(`\ufeffMAILER=${secret('plain')}\n`, 'utf16le'),
};

test("a snapshot's credential files are withheld whole, by export and by a report on an older bundle", async () => {
  // Simulates release 0.1.0, which took such files in and learnt nothing from them.
  const unlearnt = ['learnFile', 'learnFrom'].map((name) => vi.spyOn(Redactor.prototype, name).mockReturnValue());
  const home = folderWith();
  const source = skillWith(marker('skill'), { ...CREDENTIALS, 'empty.env': '' });
  const include = [...Object.keys(CREDENTIALS), 'empty.env'];
  const { id } = await match({ source, include, home, cards: ['dirty-tree'] });
  for (const spy of unlearnt) spy.mockRestore();
  const bundle = await bundleOf(openStore(home), id);
  expectNoSecret({ bundle: [JSON.stringify(bundle), ['skill']] });
  const user = newUser({ files: { 'new.json': serialise(bundle) } });
  expect(await user.json('verify', 'new.json')).toMatchObject({ code: 0, status: 'verified' });
  await user.run('report', 'new.json', '--reporter', 'bundle=same.json');
  expect(JSON.parse(readFileSync(join(user.cwd, 'same.json'), 'utf8'))).toEqual(bundle);

  const old = readFileSync(new URL('../fixtures/secrets/bundle-0.1.0.json.gz', import.meta.url));
  writeFiles(user.cwd, { 'old.json': gunzipSync(old) });
  expect(gunzipSync(old).includes(secret('beside'))).toBe(true);
  await user.run('report', 'old.json', ...ALL_REPORTS);
  expectNoSecret(reportsIn(user.cwd, ['tracked'], ['tracked']));
  expect(await user.json('verify', 'r.bundle')).toMatchObject({ code: 0, status: 'verified' });
});

const SKILL = `---\nname: sample\ndescription: A sample.\n---\n${CARELESS}\n    "password": "${secret('doc')}",\n`;

test.each([
  ['a zip', () => zipOf([['sample/SKILL.md', SKILL]])],
  ['a git URL', () => `file://${repoWith({ 'sample/SKILL.md': SKILL })}`],
])('a skill from %s is read again for a repair, if a value was scrubbed from its stored copy', async (_, make) => {
  const home = folderWith();
  const { trials } = await match({ source: await make(), home, cards: ['dirty-tree'] });
  expectNoSecret({ store: [storeText(home), []] });
  const skill = await loadSkill(openStore(home), trials[0].id);
  expect([skill.path, skill.snapshot.files[0].bytes.toString()]).toEqual([trials[0].skillPath, SKILL]);
});
