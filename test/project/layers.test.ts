import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { graphOf, readSources } from './imports.ts';
import { nodeGlobalsInVerifier, violations } from './layers.ts';

const check = (sources) => violations(graphOf(sources));

/** Checks a project in which one file imports one other. */
const checkImport = (from, to) =>
  check({ [from]: `import '${'../'.repeat(from.split('/').length - 1)}${to}'`, [to]: '' });

test('the source keeps every import rule', () => {
  const sources = readSources(packageRoot());
  const graph = graphOf(sources);
  expect(nodeGlobalsInVerifier(sources, graph)).toEqual([]);
  expect(graph.get('src/system/process.ts')).toContainEqual({ target: 'node:child_process', typeOnly: false });
  expect(violations(graph)).toEqual([]);
});

test.each([
  "import { a } from '../arena/a.ts';",
  "import type { A } from '../arena/a.ts';",
  "import '../arena/a.ts';",
  "export { a } from '../arena/a.ts';",
  "export type * from '../arena/a.ts';",
  "const load = async () => (await import('../arena/a.ts')).a;",
  "type A = import('../arena/a.ts').A;",
  "import a = require('../arena/a.ts');",
  "createRequire(import.meta.url)('../arena/a.ts');",
])('catches %s', (text) => {
  expect(check({ 'src/system/b.ts': text, 'src/arena/a.ts': '' })).toEqual([
    'src/system/b.ts may not import src/arena/a.ts',
  ]);
});

test('strings and comments are not imports', () => {
  expect(check({ 'src/system/b.ts': "// import 'libsql';\nconst text = `import 'libsql';`;" })).toEqual([]);
});

test.each([
  ['src/evidence/a.ts', 'src/runners/b.ts'],
  ['src/skills/a.ts', 'src/agents/b.ts'],
  ['src/agents/a.ts', 'src/models/b.ts'],
  ['src/audit/a.ts', 'src/arena/match/b.ts'],
  ['src/arena/trial/a.ts', 'src/arena/match/b.ts'],
  ['src/arena/cards/a.ts', 'src/arena/judge/deep/b.ts'],
  ['src/arena/triggers/a.ts', 'src/arena/evals/b.ts'],
  ['src/arena/repair/a.ts', 'src/arena/b.ts'],
  ['src/verify/a.ts', 'src/reports/b.ts'],
  ['src/server/a.ts', 'src/cli/b.ts'],
  ['web/a.tsx', 'src/server/b.ts'],
  ['src/index.ts', 'src/cli/b.ts'],
  ['src/cli/a.ts', 'src/index.ts'],
])('%s may not import %s', (from, to) => {
  expect(checkImport(from, to)).toEqual([`${from} may not import ${to}`]);
});

test.each([
  ['src/agents/a.ts', 'src/skills/b.ts'],
  ['src/models/a.ts', 'src/agents/b.ts'],
  ['src/arena/a.ts', 'src/arena/match/b.ts'],
  ['src/arena/match/a.ts', 'src/system/b.ts'],
  ['src/cli/a.ts', 'src/server/b.ts'],
  ['src/index.ts', 'src/reports/b.ts'],
])('%s may import %s', (from, to) => {
  expect(checkImport(from, to)).toEqual([]);
});

test.each([
  ['src/utils/a.ts', '', 'is on no floor'],
  ['src/arena/utils/a.ts', '', "is in no folder of the arena's list"],
  ['src/helpers.ts', '', 'is on no floor'],
  ['src/cli/a.ts', 'await import(name);', 'imports a computed path'],
  ['src/cli/a.ts', "import '../system/b.js';", 'imports the unknown src/system/b.js'],
  ['src/system/git.ts', "import 'node:child_process';", 'imports child_process, which only src/system/process.ts may'],
  ['src/cli/a.ts', "require('child_process');", 'imports child_process, which only src/system/process.ts may'],
  ['src/evidence/store.ts', "import 'libsql/promise';", 'imports libsql, which only src/evidence/database.ts may'],
])('%s with `%s` %s', (file, text, problem) => {
  expect(check({ [file]: text })).toEqual([`${file} ${problem}`]);
});

test('the judge may reach Node only through types', () => {
  const withJudge = (text) =>
    check({
      'src/arena/judge/a.ts': text,
      'src/arena/cards/b.ts': "import './c.ts';",
      'src/arena/cards/c.ts': "import 'node:fs';",
    });
  expect(withJudge("import type { B } from '../cards/b.ts';")).toEqual([]);
  expect(withJudge("import { type B } from '../cards/b.ts';")).toEqual([
    'the judge reaches Node: src/arena/judge/a.ts → src/arena/cards/b.ts → src/arena/cards/c.ts → node:fs',
  ]);
});

test('the architecture page names every folder of the arena', () => {
  const page = readFileSync(join(packageRoot(), 'docs/architecture.md'), 'utf8');
  const entries = readdirSync(join(packageRoot(), 'src/arena'), { recursive: true, withFileTypes: true });
  const folders = entries.flatMap((entry) => (entry.isDirectory() ? `${entry.name}/` : []));
  expect(folders).toContain('dummy/');
  expect(folders.filter((folder) => !page.includes(folder))).toEqual([]);
});

test("the verifier may use neither Node's modules nor its globals", () => {
  const sources = {
    'src/verify/a.ts': "import '../evidence/b.ts';",
    'src/evidence/b.ts': "import 'node:fs'; Buffer.from('');",
  };
  expect(check(sources)).toEqual(['the verifier reaches Node: src/verify/a.ts → src/evidence/b.ts → node:fs']);
  expect(nodeGlobalsInVerifier(sources, graphOf(sources))).toEqual(['src/evidence/b.ts']);
});
