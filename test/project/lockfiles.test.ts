import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';

const packagesIn = (folder) =>
  Object.entries(JSON.parse(readFileSync(join(packageRoot(), folder, 'package-lock.json'), 'utf8')).packages);

test.each(['.', 'test/agents'])('the lockfile in %s names no registry, so it installs from any', (folder) => {
  expect(packagesIn(folder).filter(([, entry]) => entry.resolved)).toEqual([]);
});

test('no runtime dependency runs a script at install', () => {
  expect(packagesIn('.').filter(([path, entry]) => path && !entry.dev && entry.hasInstallScript)).toEqual([]);
});
