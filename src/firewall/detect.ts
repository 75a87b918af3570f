import { dirname, join } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { readRegular, statOf } from '../system/files.ts';
import type { Runner } from './record.ts';

const IMPORTS: [RegExp, Runner][] = [
  [/['"]node:test['"]/, 'node'],
  [/['"]vitest['"]/, 'vitest'],
  [/['"]@jest\/globals['"]/, 'jest'],
];

/** The folders above a file, nearest first. The top is ''. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [''] : [folder, ...foldersAbove(folder)];
}

function findProjectRunner(root: string, folder: string): Runner | undefined {
  const manifest = readRegular(join(root, folder, 'package.json'), 1 << 20)?.toString() ?? '';
  const script = /"test"\s*:\s*"[^"]*\b(vitest|jest)\b/.exec(manifest)?.[1];
  const configured = (name: string): boolean =>
    ['js', 'ts', 'mjs', 'cjs', 'mts', 'json'].some((end) => statOf(join(root, folder, `${name}.config.${end}`)));
  const known = ['vitest', 'jest'] as const;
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
  const runner = given ?? (path.endsWith('.py') ? 'pytest' : script ? (imported ?? byProject) : undefined);
  if (!runner) {
    throw new CrashtestError('unknown-runner', 'Neither this file nor its project names a known test runner.', {
      file: path,
      next: 'Add --runner node, vitest, jest or pytest, or --runner junit with --command.',
    });
  }
  const marks = runner === 'pytest' ? ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'] : ['package.json'];
  const isHome = (folder: string): boolean =>
    runner === 'vitest' || runner === 'jest'
      ? findProjectRunner(root, folder) === runner
      : runner !== 'junit' && marks.some((name) => statOf(join(root, folder, name)));
  return { runner, folder: above.find(isHome) ?? '' };
}
