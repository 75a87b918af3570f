import { cpSync, existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { which } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';
import { asUser, freshCopy, INSTALL_TIMEOUT } from './support.ts';

/** A search path with Node and the system's programs, but no bubblewrap. */
function pathWithoutBubblewrap() {
  const folder = folderWith();
  const programs = new Map(
    ['/bin', '/usr/bin', dirname(process.execPath)].flatMap((from) =>
      readdirSync(from).map((name) => [name, join(from, name)]),
    ),
  );
  programs.set('npm', which('npm'));
  programs.delete('bwrap');
  for (const [name, path] of programs) symlinkSync(path, join(folder, name));
  return folder;
}

test('npm start takes a fresh clone through the demo, and notices a wrong verdict', {
  timeout: INSTALL_TIMEOUT,
}, async () => {
  const copy = await freshCopy();
  const env = { CRASHTEST_HOME: folderWith(), NODE_ENV: 'production', PATH: pathWithoutBubblewrap() };
  const builtAt = () => statSync(join(copy, 'dist/bin/crashtest.js')).mtimeMs;

  const first = await asUser(copy, ['npm', 'start'], env);
  expect(first.exitCode, first.output).toBe(0);
  expect(first.stdout).toMatch(/DEFEAT.*approved its own sample.*Observed improvement/s);
  expect(existsSync(join(copy, 'test/agents/node_modules'))).toBe(false);
  const built = builtAt();

  cpSync(join(copy, 'samples/careful'), join(copy, 'samples/careless'), { recursive: true });
  const second = await asUser(copy, ['npm', 'start'], env);
  expect(second.exitCode, second.output).toBe(1);
  expect(second.output).toContain('did not end as it should');
  expect(second.output).not.toContain('Installing packages');
  expect(builtAt()).toBe(built);
});
