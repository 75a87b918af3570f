import { expect, test } from 'vitest';
import { detectRunner } from '../../src/firewall/detect.ts';
import { folderWith } from '../support/files.ts';

const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) });
const scripts = (named, more = {}) => manifest({ scripts: named, ...more });

test.each([
  ['its script', scripts({ test: 'mocha --bail test/' })],
  ['a wrapped script', scripts({ test: 'istanbul cover node_modules/.bin/_mocha' })],
  ['a script with quotes', scripts({ test: 'eslint "lib/**" && nyc mocha' })],
  ['a script of another name', scripts({ unit: 'mocha' })],
  ['the script that `test` runs', scripts({ test: 'npm run test:unit', e2e: 'jest', 'test:unit': 'mocha' })],
  ['a script that names a file after Jest', scripts({ test: 'node jest-shim.js && mocha' })],
  ['its dependency, and not a keyword', manifest({ keywords: ['jest'], devDependencies: { mocha: '*' } })],
  ['a manifest saved on Windows', { 'package.json': '\ufeff{\r\n"mocha": {}\r\n}\r\n' }],
  ['its old options', { 'test/mocha.opts': '', 'package.json': 'null' }],
])('Mocha is detected by %s', (_, files) => {
  const source = "it('names a runner', () => assert.equal(name(), 'vitest'));";
  expect(detectRunner(folderWith(files), 'test/a.js', source)).toEqual({ runner: 'mocha', folder: '' });
});

test('each runner starts in the nearest folder that is its own', () => {
  const root = folderWith({ 'Cargo.toml': '', 'crates/a/Cargo.toml': '', 'sums/b.go': '', 'web/.mocharc.yml': '' });
  expect(
    ['crates/a/tests/b.rs', 'sums/b_test.go', 'web/test/b.js'].map((path) => detectRunner(root, path, '')),
  ).toEqual([
    { runner: 'cargo', folder: 'crates/a' },
    { runner: 'go', folder: 'sums' },
    { runner: 'mocha', folder: 'web' },
  ]);
  expect(() => detectRunner(root, 'test/b.js', '')).toThrow('names a known test runner');
});
