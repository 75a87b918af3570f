import { dirname, extname, join } from 'node:path';
import { decode } from '../evidence/text.ts';
import { attempt, CrashtestError } from '../system/errors.ts';
import { readRegular, statOf } from '../system/files.ts';
import type { Runner } from './record.ts';

const importOf = (module: string): RegExp => new RegExp(String.raw`\b(?:from|import|require)[\s(]*['"]${module}['"]`);

const IMPORTS: [RegExp, Runner][] = [
  [importOf('node:test'), 'node'],
  [importOf('vitest'), 'vitest'],
  [importOf('@jest/globals'), 'jest'],
  [importOf('mocha'), 'mocha'],
];

const INSTALLED: Runner[] = ['vitest', 'jest', 'mocha'];
/** A word of a script that starts one of them. Coverage tools start Mocha as `_mocha`. */
const RUN = new RegExp(String.raw`(?:^|/)_?(${INSTALLED.join('|')})(?:\.m?js|@.*)?$`);

const BY_EXTENSION: Record<string, Runner> = { '.py': 'pytest', '.go': 'go', '.rs': 'cargo' };

/** What marks the folder that a runner starts in. */
const MARKS: Partial<Record<Runner, string[]>> = {
  node: ['package.json'],
  pytest: ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'],
  // Go starts in the test's own package.
  go: ['.'],
  cargo: ['Cargo.toml'],
};

/** The folders above a file, nearest first. The top is ''. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [''] : [folder, ...foldersAbove(folder)];
}

function findProjectRunner(root: string, folder: string): Runner | undefined {
  const bytes = readRegular(join(root, folder, 'package.json'), 1 << 20);
  const manifest = Object(bytes && attempt(() => JSON.parse(decode(bytes))));
  const scripts = new Map(Object.entries(Object(manifest.scripts)).map(([name, text]) => [name, String(text)]));
  const wordsOf = (name: string): string[] => scripts.get(name)?.split(/[\s"';&|()]+/) ?? [];
  const findRunIn = (words: Iterable<string>): Runner | undefined =>
    [...words].map((word) => RUN.exec(word)?.[1] as Runner | undefined).find(Boolean);
  // The set grows as it is read, which follows `test` into the scripts that it runs.
  const tested = new Set(wordsOf('test'));
  for (const word of tested) for (const more of wordsOf(word)) tested.add(more);
  const isConfigured = (name: Runner): boolean =>
    name in manifest ||
    (name === 'mocha' && statOf(join(root, folder, 'test/mocha.opts')) !== undefined) ||
    ['js', 'ts', 'mjs', 'cjs', 'mts', 'json', 'jsonc', 'yml', 'yaml'].some((end) =>
      statOf(join(root, folder, name === 'mocha' ? `.mocharc.${end}` : `${name}.config.${end}`)),
    );
  return (
    findRunIn(tested) ??
    INSTALLED.find(isConfigured) ??
    INSTALLED.find((name) => name in { ...manifest.dependencies, ...manifest.devDependencies }) ??
    findRunIn([...scripts.keys()].flatMap(wordsOf))
  );
}

/** The runner, from the test's imports or else its project, and the folder to start it in. */
export function detectRunner(
  root: string,
  path: string,
  source: string,
  given?: Runner,
): { runner: Runner; folder: string } {
  const above = foldersAbove(path);
  const script = /\.[cm]?[jt]sx?$/.test(path);
  const imported = IMPORTS.find(([pattern]) => pattern.test(source))?.[1];
  const byProject = above.map((folder) => findProjectRunner(root, folder)).find(Boolean);
  const runner = given ?? (script ? (imported ?? byProject) : BY_EXTENSION[extname(path)]);
  if (!runner) {
    throw new CrashtestError('unknown-runner', 'Neither this file nor its project names a known test runner.', {
      file: path,
      next: 'Add --runner node, vitest, jest, mocha, pytest, go or cargo, or --runner junit or tap with --command.',
    });
  }
  const isHome = (folder: string): boolean =>
    MARKS[runner]?.some((name) => statOf(join(root, folder, name))) ?? findProjectRunner(root, folder) === runner;
  const folder = above.find(isHome) ?? '';
  if (runner === 'cargo' && !/^tests\/[^/]+(\/main)?\.rs$/.test(path.slice(folder ? folder.length + 1 : 0))) {
    throw new CrashtestError('unknown-runner', 'Cargo runs a new file by itself only as an integration test.', {
      file: path,
      next: "Put it in the folder `tests`, beside the package's Cargo.toml.",
    });
  }
  return { runner, folder };
}
