import { dirname, join } from 'node:path';
import { type Project, toRepositoryPath } from './project.ts';
import type { TestCase } from './test-case.ts';

const IMPORT_ERROR = /^(Import|ModuleNotFound|Syntax|Indentation|Tab)Error$/;
const NOT_FOUND = /Cannot find (module|package)|Failed to (load|resolve) |Transform failed|Parse failure/;
/** Frames of Python, Node, Jest and Vitest that mean a module was being loaded. */
const LOADER =
  /\bat (async )?(<module>|\S*(Module\._(compile|load)|ModuleJob\.run|requireModule|runModule|directRequest)\b)/;
const DEPENDENCY = /(^|\/)(node_modules|\.?venv|vendor)\//;

function describeThrown(name: string, paths: readonly string[]): Pick<TestCase, 'thrown'> {
  const files = [...new Set(paths)].filter((path) => path && !DEPENDENCY.test(path));
  return { thrown: { name, files } };
}

/** From a stack in V8's form, which the pytest plugin writes too. Nothing for an error in loading a module. */
export function readStack(name: string, stack: string, test: string, roots: string[]): Pick<TestCase, 'thrown'> {
  const lines = stack.split('\n').filter((line) => /^\s+at /.test(line));
  const paths = lines.map((line) => {
    const place = /(?:^\s+at (?:async )?|\()((?:file:)?\/.*?)(?:\?.*)?:\d+:\d+\)?$/.exec(line)?.[1];
    return roots.map((root) => toRepositoryPath(place ?? '', root)).find(Boolean) ?? '';
  });
  const inner = paths.includes(test) ? lines.slice(0, paths.indexOf(test)) : lines;
  const parsesData = /\bat (JSON\.parse|new RegExp|BigInt) /.test(lines[0] ?? '');
  const isUnloadable = (IMPORT_ERROR.test(name) && !parsesData) || NOT_FOUND.test(stack);
  return isUnloadable || inner.some((line) => LOADER.test(line)) ? {} : describeThrown(name, paths);
}

/** The first goroutine listed is the one that panicked. Frames above the last `panic` only passed it on. */
export function readGoPanic(output: string, { rootAsSeen }: Project): Pick<TestCase, 'thrown'> {
  const stack = /^panic: (?!test timed out)[\s\S]*?^goroutine .*\n((?:.+\n?)+)/m.exec(output)?.[1];
  if (!stack) return {};
  const frames = stack.slice(stack.lastIndexOf('\npanic(') + 1).matchAll(/^\t(.+\.go):\d+/gm);
  const paths = Array.from(frames, ([, path = '']) => toRepositoryPath(path, rootAsSeen));
  return describeThrown('panic', paths);
}

/** Rust's paths start at the package or the workspace, which are both above `test`. */
export function readRustPanic(output: string, test: string, project: Project): Pick<TestCase, 'thrown'> {
  const locate = (path: string, folder: string): string => {
    if (project.read(join(folder, path)) !== undefined) return join(folder, path);
    return folder === '.' ? '' : locate(path, dirname(folder));
  };
  // A test may catch earlier panics. The last one ended it.
  const last = output.slice(Math.max(output.lastIndexOf('panicked at '), 0));
  if (!last.startsWith('panicked at ')) return {};
  const paths = Array.from(last.matchAll(/(?:^panicked at (?:'.*', )?|^ +at )(.+\.rs):\d+:\d+/gm), ([, path = '']) =>
    path.startsWith('/') ? toRepositoryPath(path, project.rootAsSeen) : locate(path, dirname(test)),
  );
  return describeThrown('panic', paths);
}
