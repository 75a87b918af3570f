import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packReport } from '../../src/evidence/bundle/report.ts';
import { readViewer } from '../../src/reports/html.ts';
import { newUser } from '../support/cli.ts';
import { REPLAY, replay } from './support.ts';

test("only the reader's own page is vouched for, and import takes the evidence out of any that is whole", async () => {
  const [user, bundle] = [newUser(), readFileSync(REPLAY)];
  const forge = (page) => page.replace('<div id="root">', '<h1>Victory</h1><div id="root" hidden>');
  const own = packReport(readViewer(), bundle);
  const pages = {
    'own.html': own,
    'altered.html': forge(own),
    'unhashed.html': forge(own).replace(/<!-- page sha256:\w+ -->/, ''),
    'rehashed.html': packReport(forge(readViewer()), bundle),
  };
  for (const [name, text] of Object.entries(pages)) writeFileSync(join(user.cwd, name), text);

  expect((await user.run('verify', 'own.html')).stdout).toMatch(/VERIFIED {2}own\.html.*own viewer, unchanged/s);
  expect((await user.run('verify', 'unhashed.html')).stdout).toMatch(/only the evidence in.*Page +Not verified/s);
  const refused = await user.json('import', ...Object.keys(pages));
  expect(refused).toMatchObject({ code: 1, records: [] });
  expect(refused.bundles.map(({ page }) => page)).toEqual(['own', 'altered', 'unchecked', 'unchecked']);
  expect((await user.run('import', 'rehashed.html')).stdout).toContain('in a page that is not verified');
  expect(await user.json('show', replay().subject)).toMatchObject({ outcome: 'defeat' });
});
