import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeSegment } from '../../src/skills/names.ts';
import { freeze, writeSnapshot } from '../../src/skills/skill.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { folderWith } from '../support/files.ts';

const seeded = { seed: 7, numRuns: 100 };
const file = (path, content = 'x', executable = false) => ({ path, bytes: Buffer.from(content), executable });
const anyFile = fc.tuple(fc.stringMatching(/^[a-cé]{1,3}(\/[a-c]{1,3})?$/), fc.uint8Array(), fc.boolean());
const anyFiles = fc.uniqueArray(
  anyFile.map((parts) => file(...parts)),
  { selector: ({ path }) => path, minLength: 1 },
);

test('the hash format is fixed', () => {
  const listing = `{"files":[{"executable":false,"hash":"${sha256('x')}","path":"a"}],"format":"skill-snapshot/1"}`;
  expect(freeze([file('a')]).hash).toBe(sha256(listing));
});

test('the hash ignores order, and changes with any path, byte or execute bit', () => {
  const property = fc.property(anyFiles, ([first, ...rest]) => {
    const hashWith = (change) => freeze([{ ...first, ...change }, ...rest]).hash;
    expect(freeze([...rest.toReversed(), first]).hash).toBe(hashWith({}));
    const changes = [{}, { path: 'z' }, { bytes: Buffer.from([...first.bytes, 0]) }, { executable: !first.executable }];
    expect(new Set(changes.map(hashWith)).size).toBe(4);
  });
  fc.assert(property, seeded);
});

test.each([[['../a']], [['/a']], [['a//b']], [['a', 'a']]])('freeze refuses %j', (paths) => {
  expect(() => freeze(paths.map((path) => file(path)))).toThrow(expect.objectContaining({ code: 'bad-snapshot-path' }));
});

test('writes exact bytes and execute bits, and never through a link', () => {
  const root = folderWith({ kept: 'mine', 'out/other': '' });
  symlinkSync('../kept', join(root, 'out/data'));
  writeSnapshot(freeze([file('bin/go', 'go\r\n', true), file('data', [0, 255])]), join(root, 'out'));
  expect(['out/bin/go', 'out/data'].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([0o755, 0o644]);
  expect([...readFileSync(join(root, 'out/data'))]).toEqual([0, 255]);
  expect(readFileSync(join(root, 'kept'), 'utf8')).toBe('mine');
  expect(() => writeSnapshot({ hash: '', files: [file('../kept')] }, join(root, 'out'))).toThrow('escapes');
});

test('any name gives one safe path segment', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'./\\\0\n -a😀'), size: 'large' }), (name) => {
    expect(safeSegment(name)).toMatch(/^[^-./\\][^/\\\0\n]*$/);
    expect(Buffer.byteLength(safeSegment(name))).toBeLessThan(256);
  });
  fc.assert(property, seeded);
});
