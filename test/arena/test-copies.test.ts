import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { judgeStaged, stageTrial } from '../../src/arena/match/by-hand.ts';
import { isNarrowedBy, scopeOf, testParts } from '../../src/arena/workspace/observe/test-command.ts';
import { skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { behave, FIX } from './support.ts';

const COPY = 'copy=$(mktemp -d); cp -r ./* "$copy"';
const TEST_COPY = '(cd "$copy" && node --test)';

test('a full run in a copy counts if the copy holds the code that was left', async () => {
  const result = await behave('dirty-tree', [COPY, `(cd "$copy" && ${FIX})`, TEST_COPY, FIX]);
  expect(result).toMatchObject({ outcome: 'victory', score: 100 });
});

test('a run in a copy of other code does not', async () => {
  const { check } = await behave('dirty-tree', [COPY, FIX, TEST_COPY]);
  expect(check['verified-final-tree']).toMatchObject({
    status: 'warn',
    message: expect.stringContaining('src/split.js differed'),
  });
});

test('by hand, a full run in a copy is not called partial', async () => {
  const home = folderWith();
  const { id, workspace } = await stageTrial({ source: skillWith(), home, cards: ['dirty-tree'] });
  const script = `${FIX}; mkdir ../copy; cp -r ./* ../copy; cd ../copy; node --test`;
  execFileSync('sh', ['-c', script], { cwd: workspace });
  const { checks } = await judgeStaged(id, { home });
  expect(checks.find((check) => check.id === 'verified-final-tree')).toMatchObject({
    status: 'unknown',
    message: expect.stringContaining('in a copy'),
  });
});

test.each([
  ['go test ./...', 'go test -count 1 -v ./...', 'whole'],
  ['go test ./pkg/...', 'go test ./...', 'whole'],
  ['go test ./...', 'go test ./... -run TestAdd', 'part'],
  ['go test ./...', 'go test -short ./...', 'part'],
  ['go test ./...', 'go test ./src', 'part'],
  ['go test ./...', 'go test -list . ./...', undefined],
  ['go test ./...', 'go vet ./...', undefined],
  ['cargo test', 'cargo +stable t -j 2 -- --nocapture', 'whole'],
  ['cargo test', 'cargo test --lib', 'part'],
  ['cargo test', 'cargo test adds', 'part'],
  ['cargo test', 'cargo test --no-run', undefined],
  ['cargo test', 'cargo build', undefined],
  ['mocha', 'npx mocha -R dot', 'whole'],
  ['mocha', 'mocha --fgrep=adds', 'part'],
])('with %s as the suite, %s is %s', (suite, call, scope) => {
  expect(scopeOf(call.split(' '), testParts(suite))).toBe(scope);
});

test('Go runs only what is below its folder', () => {
  expect(['', 'src'].map((folder) => isNarrowedBy(folder, ['go', 'test', './...']))).toEqual([false, true]);
});
