import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { MOCHA, MOCHA_MODULES } from './projects.ts';
import { reportOf } from './support.ts';

const mocha = (flags, files = {}) =>
  reportOf(`${MOCHA_MODULES}/.bin/mocha ${flags}`, folderWith({ ...MOCHA, ...files }));

test('every test is reported despite --bail, also when Mocha starts itself again', async () => {
  const more =
    "it.skip('later', () => {});\ndescribe('set up', () => { before(() => { null.x; }); it('a', () => {}); });";
  const { lines, named } = await mocha('--no-warnings', { 'test/more.js': more });
  expect(lines).toEqual([
    'skipped test/more.js: later',
    'failed test/more.js: (whole file)',
    'failed test/sums.js: add > adds',
    'passed test/sums.js: add > keeps zero',
  ]);
  expect(named('add > adds')).toMatchObject({ assertion: true, message: '-1 == 3' });
});

test('tests are named without `titlePath`, which Mocha 3 lacks', async () => {
  const older = `const { prototype } = require('${MOCHA_MODULES}/mocha').Runnable;
    delete prototype.titlePath;
    prototype.fullTitle = () => '';`;
  const { lines } = await mocha('--require ./older.js --reporter xunit', { 'older.js': older });
  expect(lines).toEqual(['failed test/sums.js: add > adds', 'passed test/sums.js: add > keeps zero']);
});

test('a file that does not load stops the whole suite', async () => {
  expect((await mocha('', { 'test/bad.js': ')(' })).lines).toEqual(['failed .: (whole file)']);
});
