import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';
import { reportOf } from './support.ts';

const FILES = {
  'package.json': '{}',
  'a.test.js': `
    describe('cart', () => {
      describe('total', () => { it('adds', () => {}); it('adds', () => expect(1).toBe(2)); });
      it.skip('later', () => {});
      it.todo('someday');
    });
    test('crashes', () => null.length);`,
  'broken.test.js': `throw new TypeError('broken import');`,
  'empty.test.js': '',
  'green/b.test.js': `test('works', () => {});`,
};

describe.each([
  {
    runner: 'vitest run --globals',
    installedIn: '.',
    ownReport: '--reporter json --outputFile=own.json',
  },
  {
    runner: 'jest --cacheDirectory="$HOME/cache"',
    installedIn: 'test/agents',
    ownReport: '--json --outputFile=own.json --reporters default',
  },
])('$runner', ({ runner, installedIn, ownReport }) => {
  function project() {
    const root = folderWith(FILES);
    const [name] = runner.split(' ');
    const bins = folderWith();
    symlinkSync(join(packageRoot(), installedIn, 'node_modules/.bin', name), join(bins, name));
    return { root, path: `PATH="${bins}:$PATH";` };
  }

  test('reports each test and still prints', async () => {
    const { root, path } = project();
    const { lines, tests, named, output } = await reportOf(`${path} ${runner}`, root);
    expect(lines.sort()).toEqual([
      'failed a.test.js: cart > total > adds',
      'failed a.test.js: crashes',
      'failed broken.test.js: (whole file)',
      'failed empty.test.js: (whole file)',
      'passed a.test.js: cart > total > adds',
      'passed green/b.test.js: works',
      'skipped a.test.js: cart > later',
      'skipped a.test.js: cart > someday',
    ]);
    expect(tests.filter((each) => each.assertion).map((each) => each.name)).toEqual(['cart > total > adds']);
    expect(named('broken.test.js').message).toContain('broken import');
    expect(output).toContain('crashes');
  });

  test("keeps the command's own report, and reports each invocation", async () => {
    const { root, path } = project();
    const { lines, exitCode } = await reportOf(
      `${path} rm -f own.json; ${runner} green ${ownReport} && ${runner} green`,
      root,
    );
    expect(lines).toEqual(['passed green/b.test.js: works', 'passed green/b.test.js: works']);
    expect(existsSync(join(root, 'own.json'))).toBe(true);
    expect(exitCode).toBe(0);
  });
});

test('a script that is only named like a runner keeps its arguments', async () => {
  const root = folderWith({ 'bin/jest.js': 'process.exit(process.argv.length - 2);' });
  expect(await reportOf('node bin/jest.js', root)).toMatchObject({ tests: null, exitCode: 0 });
});
