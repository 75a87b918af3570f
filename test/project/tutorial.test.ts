import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { newUser } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';

test('following "Writing a card" gives a card that is proven', async () => {
  const page = readFileSync(join(packageRoot(), 'docs/cards.md'), 'utf8');
  const files = {};
  for (const [, path, text] of page.matchAll(/`(lost-recordings\/\S+)`[^\n]*\n\n```yaml\n(.*?)```/gs)) {
    files[path] = (files[path] ?? '') + text;
  }
  const user = newUser();
  await user.run('cards', 'new', 'lost-recordings');
  writeFiles(user.cwd, files);
  expect(Object.keys(files)).toHaveLength(3);
  expect(await user.json('cards', 'check', './lost-recordings', '--seeds', '1')).toMatchObject({
    code: 0,
    cards: [{ name: 'Lost Recordings', status: 'pass' }],
  });
});
