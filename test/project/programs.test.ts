import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';

const FILES = ['programs', 'stand-ins'].flatMap((folder) =>
  readdirSync(join(packageRoot(), folder), { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((file) => statSync(join(packageRoot(), file)).isFile()),
);

/** SC2154 is a variable that the program does not set, which is how many of them get their values. */
const shell = (name) => [
  [name, '-n'],
  ['shellcheck', '--norc', `--shell=${name}`, '--severity=warning', '--exclude=SC2154'],
];

const CHECKERS = {
  sh: shell('sh'),
  bash: shell('bash'),
  py: [['python3', '-c', 'import sys; compile(open(sys.argv[1]).read(), sys.argv[1], "exec")']],
  js: [[process.execPath, '--check']],
  // Biome reads these.
  json: [],
  css: [],
  // The tests of the stand-ins read these.
  yaml: [],
};

/** What the checkers of a file's language, named by its `#!` line or its extension, have against it. */
function problemsOf(file) {
  const text = readFileSync(file, 'utf8');
  const language = /^#!.*\b(sh|bash)\b/.exec(text)?.[1] ?? extname(file).replace(/^\.([cm](?=js))?/, '');
  if (!CHECKERS[language]) return [`There is no checker for ${file}.`];
  return CHECKERS[language].flatMap(([program, ...args]) => {
    const { status, stdout, stderr, error } = spawnSync(program, [...args, file], { encoding: 'utf8' });
    return status === 0 ? [] : (error?.message ?? stdout + stderr);
  });
}

test.each(FILES)('%s is well-formed, and does not name Crashtest', (file) => {
  const path = join(packageRoot(), file);
  expect(problemsOf(path)).toEqual([]);
  expect(`${file}\n${readFileSync(path, 'utf8')}`).not.toMatch(/crash[-_ ]?test/i);
});

test.each([
  ['open.sh', 'if true; then'],
  ['bashism', '#!/bin/sh\n[[ -n $1 ]]'],
  ['open.bash', 'f() {'],
  ['open.py', 'def f(:'],
  ['open.cjs', 'f('],
  ['unknown.rb', ''],
])('a bad program is caught: %s', (name, text) => {
  expect(problemsOf(join(folderWith({ [name]: text }), name))).not.toEqual([]);
});

test('the package holds every program', () => {
  const { files } = JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8'));
  // npm leaves these names out of any package.
  const dropped = /(^|\/)(node_modules|\.git|\.gitignore|\.npmignore|\.npmrc)(\/|$)/;
  expect(FILES.filter((file) => !files.includes(file.split('/')[0]) || dropped.test(file))).toEqual([]);
});
