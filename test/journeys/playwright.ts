import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageRoot } from '../../src/system/paths.ts';
import { which } from '../../src/system/process.ts';
import { systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

/** Runs exported tests with `@playwright/test`. Gives each file's errors, which are none if it passed. */
export async function runExported(sources: string[], variables: Record<string, string> = {}): Promise<string[][]> {
  const use = { launchOptions: { executablePath: which('chromium') } };
  const cwd = folderWith({
    'playwright.config.mjs': `export default ${JSON.stringify({ use, timeout: 240_000, workers: 1 })};`,
    ...Object.fromEntries(sources.map((source, index) => [`${index}.spec.js`, source])),
  });
  symlinkSync(join(packageRoot(), 'node_modules'), join(cwd, 'node_modules'));
  const env = { PATH: systemPath(), HOME: folderWith(), TMPDIR: folderWith(), ...variables };
  const cli = join(packageRoot(), 'node_modules/@playwright/test/cli.js');
  const child = spawn(process.execPath, [cli, 'test', '--reporter=json'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const { suites, errors } = JSON.parse(await text(child.stdout));
  if (errors.length > 0) throw new Error(errors[0].message);
  return sources.map((_, index) => {
    const [result] = suites.find(({ file }) => file === `${index}.spec.js`).specs[0].tests[0].results;
    return result.errors.map(({ message }) => message);
  });
}
