import { basename, dirname, join } from 'node:path';
import { parseJsonLine } from './json-line.ts';
import { type Project, toRepositoryPath } from './project.ts';
import { describeFailure, markUnfinished, type TestCase, WHOLE_SUITE } from './test-case.ts';
import { readRustPanic } from './thrown.ts';

const HEADING = /^ +(?:Running (?:.*\((.+)\)|`(.+)`)|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (.*)$/;
const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)(.*)$/;
/** Written once Cargo has exited. */
const END = 'end of log';
const COUNTS = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;

/** One test binary, or one crate's doc tests. */
interface Section {
  /** The crate's top file. */
  root: string;
  lines: string[];
}

/**
 * The tests in the output of `cargo test --message-format=json-render-diagnostics`, with both streams in one. Stable
 * Rust gives its results only as text. Null if Cargo stopped before it built anything.
 */
export function parseCargoLog(log: string, project: Project): TestCase[] | null {
  const roots = new Map<string, string>();
  const sections: Section[] = [];
  const before: string[] = [];
  let built: unknown;
  for (const line of log.split('\n')) {
    const { reason, success, target, executable } = built === undefined ? parseJsonLine(line) : ({} as never);
    if (reason === 'build-finished') built = success;
    else if (reason === 'compiler-artifact') noteArtifact(roots, target, executable, project);
    else if (built === undefined) before.push(reason ? '' : line);
    else {
      const [heading, binary, command, crate] = HEADING.exec(line) ?? [];
      const key = crate?.replaceAll('-', '_') ?? basename(binary ?? /\S*\/deps\/\S+/.exec(command ?? '')?.[0] ?? '');
      // With --verbose, the call of rustdoc follows the heading of its doc tests.
      if (heading && !command?.includes('rustdoc ')) sections.push({ root: roots.get(key) ?? '', lines: [] });
      else sections.at(-1)?.lines.push(line);
    }
  }
  if (built === undefined) return null;
  const cutOff = log.trimEnd().endsWith(END) ? undefined : sections.at(-1);
  if (built) return sections.flatMap((section) => listTests(section, section !== cutOff, project));
  const errors = before.slice(
    Math.max(
      before.findIndex((line) => line.startsWith('error')),
      0,
    ),
  );
  return [markUnfinished(WHOLE_SUITE, 'failed', errors.join('\n'))];
}

function noteArtifact(roots: Map<string, string>, target: unknown, executable: unknown, project: Project): void {
  const { name, src_path: source, doctest } = (target ?? {}) as Record<string, unknown>;
  const root = toRepositoryPath(String(source), project.rootAsSeen);
  if (typeof executable === 'string') roots.set(basename(executable), root);
  if (doctest && root) roots.set(String(name).replaceAll('-', '_'), root);
}

function listTests({ root, lines }: Section, ended: boolean, project: Project): TestCase[] {
  const begun = lines.findIndex((line) => /^running \d+ tests?$/.test(line));
  if (begun === -1) {
    if (!ended) return [markUnfinished(WHOLE_SUITE, 'failed')];
    // A test with a harness of its own names no tests, so it counts as one.
    const failed = lines.some((line) => /^error: test failed|process didn't exit successfully/.test(line));
    const status = failed ? 'failed' : 'passed';
    return [{ file: root, name: root, status, ...(failed && describeFailure(lines.join('\n'), false)) }];
  }
  // Rust 2024 runs a crate's doc tests in two batches.
  const tests: TestCase[] = [];
  for (let rest = lines.slice(begun); rest.length > 0; ) {
    const end = rest.findIndex((line, n) => COUNTS.test(line) && isOwnSummary(rest.slice(0, n), line));
    tests.push(...readBatch(end === -1 ? rest : rest.slice(0, end), end !== -1, root, project));
    if (end === -1) {
      const failed = rest.some((line) => line.startsWith('error'));
      const message = rest.filter((line) => !RESULT.test(line)).slice(1);
      return [...tests, markUnfinished(WHOLE_SUITE, failed ? 'failed' : 'passed', message.join('\n'))];
    }
    const next = rest.findIndex((line, n) => n > end && /^running \d+ tests?$/.test(line));
    rest = next === -1 ? [] : rest.slice(next);
  }
  return tests;
}

/** A failed test's output is printed too, and may hold the summary of a run that it started. */
function isOwnSummary(lines: readonly string[], summary: string): boolean {
  const failed = Number(COUNTS.exec(summary)?.[2]);
  return listFailed(lines).length === failed && (failed > 0 || !lines.includes('failures:'));
}

function listFailed(lines: readonly string[]): string[] {
  const at = lines.lastIndexOf('failures:');
  return at === -1 ? [] : lines.slice(at + 1).flatMap((line) => /^ {4}(\S.*)/.exec(line)?.[1] ?? []);
}

function readBatch(lines: readonly string[], finished: boolean, root: string, project: Project): TestCase[] {
  const details = lines.findIndex((line) => line === 'failures:' || line === 'successes:');
  const failed = listFailed(lines);
  const outputs = new Map(
    Array.from(
      lines.join('\n').matchAll(/^---- (.+) stdout ----\n([\s\S]*?)(?=^---- .+ stdout ----$|^failures:$)/gm),
      ([, name = '', output = '']) => [name, output],
    ),
  );
  return lines.slice(0, details === -1 ? undefined : details).flatMap((line): TestCase[] => {
    // A program that a test starts can print into the middle of these lines.
    const [, title, said = ''] = RESULT.exec(line.replace(/^.+?(?=test \S+ \.\.\. )/, '')) ?? [];
    if (title === undefined || (!finished && !/^(ok|FAILED|ignored)/.test(said))) return [];
    const test = locateTest(title, root, project);
    const listed = title.replace(/ - compile( fail)?$/, '');
    if (said.startsWith('ignored')) return [{ ...test, status: 'skipped' }];
    if (!said.startsWith('FAILED') && !failed.includes(listed)) return [{ ...test, status: 'passed' }];
    const output = outputs.get(listed) ?? '';
    const assertion = isAssertion(output, test.file, project);
    const thrown = project.stacks && !assertion && readRustPanic(output, test.file, project);
    const message = project.stacks ? output.replace(/^stack backtrace:\n( .*\n)*(note: .*\n)?/gm, '') : output;
    return [{ ...test, status: 'failed', ...describeFailure(message, assertion), ...thrown }];
  });
}

function locateTest(title: string, root: string, project: Project): Pick<TestCase, 'file' | 'name'> {
  const [, path, item = '', mode] = DOC_TEST.exec(title) ?? [];
  if (path === undefined) {
    const names = title.split('::');
    return { file: findModuleFile(root, names.slice(0, -1), project), name: names.join(' > ') };
  }
  // The path starts at the package, or in later versions at the workspace. The line is left out, since a fix moves it.
  const folders = root.split('/').map((_, n, parts) => parts.slice(0, -n - 1).join('/'));
  const file = folders.map((folder) => join(folder, path)).find((each) => project.read(each) !== undefined);
  return { file: file ?? root, name: `${['doc', ...item.split('::')].filter(Boolean).join(' > ')}${mode}` };
}

function findModuleFile(root: string, modules: readonly string[], project: Project): string {
  let [file, folder] = [root, dirname(root)];
  for (const name of root ? modules : []) {
    const source = project.read(file) ?? '';
    const plain = name.replace(/^r#|\W/g, '');
    const given = new RegExp(String.raw`#\[path *= *"(.+)"\]\s*(?:#.*\s*)*(?:pub\S* )?mod ${plain};`).exec(source)?.[1];
    const isInline = new RegExp(String.raw`\bmod ${plain}\s*\{`).test(source);
    folder = join(folder, plain);
    const places = given ? [join(dirname(file), given)] : isInline ? [] : [`${folder}.rs`, join(folder, 'mod.rs')];
    file = places.find((place) => project.read(place) !== undefined) ?? file;
  }
  return file;
}

/** An `assert!` with a message of its own, or an `unwrap` inside it, reads like any panic, so its line has to tell. */
function isAssertion(output: string, file: string, project: Project): boolean {
  if (/\bassertion\b.*\bfailed\b|did not panic as expected|did not contain expected string/.test(output)) return true;
  const [, path, line] = /panicked at (?:'[\s\S]*?', )?(\S+\.rs):(\d+):\d+/.exec(output) ?? [];
  const source = path && file.endsWith(path) ? project.read(file) : undefined;
  return /\bassert\w*!/.test(source?.split('\n')[Number(line) - 1] ?? '');
}
