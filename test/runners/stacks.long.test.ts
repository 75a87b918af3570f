import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { instrument } from '../../src/runners/instrument.ts';
import { readReport } from '../../src/runners/report.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';

test.each(['mocha', 'jest'])('%s says where each error came from', { timeout: 200_000 }, async (runner) => {
  const files = {
    ...{ 'package.json': '{}', 'src/bad.js': 'null.x;', 'src/torn.js': '(' },
    'src/size.js': 'exports.size = (list) => list.length;\nexports.call = (f) => f();\n',
    'test/a.test.js': `const { size, call } = require('../src/size.js');
      it('inside', () => size(null));
      it('callback', () => call(() => null.x));
      it('import', () => require('../src/bad.js'));
      it('syntax', () => require('../src/torn.js'));`,
  };
  const [root, reports] = [realpathSync(folderWith(files)), folderWith()];
  const env = { PATH: process.env.PATH, TMPDIR: folderWith(), TEST_REPORT_STACKS: '1' };
  const program = join(packageRoot(), 'test/agents/node_modules/.bin', runner);
  spawnSync(process.execPath, [program], { cwd: root, env: { ...env, ...instrument(reports, reports, env) } });
  expect((await readReport(reports, root, root, { alsoAt: [] })).map(({ thrown }) => thrown)).toEqual([
    { name: 'TypeError', files: ['src/size.js', 'test/a.test.js'] },
    { name: 'TypeError', files: ['test/a.test.js', 'src/size.js'] },
    undefined,
    undefined,
  ]);
});
