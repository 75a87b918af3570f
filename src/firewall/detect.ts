import { dirname, extname, join } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { readRegular, statOf } from '../system/files.ts';
import type { Runner } from './record.ts';

const IMPORTS: [RegExp, Runner][] = [
  [/['"]node:test['"]/, 'node'],
  [/['"]vitest['"]/, 'vitest'],
  [/['"]@jest\/globals['"]/, 'jest'],
  [/['"]mocha['"]/, 'mocha'],
];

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
  const manifest = readRegular(join(root, folder, 'package.json'), 1 << 20)?.toString() ?? '';
  const script = /"test"\s*:\s*"[^"]*\b(vitest|jest|mocha)\b/.exec(manifest)?.[1];
  const configured = (name: string): boolean =>
    ['js', 'ts', 'mjs', 'cjs', 'mts', 'json', 'jsonc', 'yml', 'yaml'].some((end) =>
      statOf(join(root, folder, name === 'mocha' ? `.mocharc.${end}` : `${name}.config.${end}`)),
    );
  const known = ['vitest', 'jest', 'mocha'] as const;
  return (
    known.find((name) => name === script) ?? known.find((name) => configured(name) || manifest.includes(`"${name}"`))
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
