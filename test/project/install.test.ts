import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { expectWorkingInstall, freshCopy, INSTALL_TIMEOUT, succeed } from './support.ts';

test('the packed package, installed in an empty folder, runs the main job', { timeout: INSTALL_TIMEOUT }, async () => {
  const copy = await freshCopy();
  // `npm test` has just built this. Some versions of npm run `prepare` even with --ignore-scripts.
  cpSync(join(packageRoot(), 'dist'), join(copy, 'dist'), { recursive: true });
  await succeed(copy, ['npm', 'pkg', 'delete', 'scripts.prepare']);
  const [{ filename }] = JSON.parse(await succeed(copy, ['npm', 'pack', '--json']));
  await expectWorkingInstall(join(copy, filename));
});
