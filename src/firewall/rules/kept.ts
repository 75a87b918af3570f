import { diffArrays } from 'diff';
import type { TestCase } from '../../runners/test-case.ts';
import type { Run } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { type Line, nest, readCode } from './test-code.ts';

const KEEP = 'Only add to it. Commit any other change to old tests by itself, before `crashtest fix init`.';

const DATA = /(^|\/)(__)?(fixtures?|snapshots|testdata)(__)?\//i;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|pl|t|sh|bats|c|cc|cpp|swift)$/;

export const isCode = (path: string): boolean => CODE.test(path);

/** Tests and their helpers, as opposed to the data that they read. */
export const isTestCode = (path: string): boolean => isCode(path) && !DATA.test(path);

/** After one of these, a `return` belongs to new code or to a new case. */
const OPENER = /^(=>|function|def|func|fn|\||if|else|case|catch|except)$/;
const CONTROL = /^(?:\} *)?(?:if|else|elif|for|while|switch|case|try|catch|except|with)\b/;
const FUNCTION = /=>|\b(?:function|func)\b/;

/** The words of each line that were there before. */
type OldWords = Map<Line, string[]>;

/** What is wrong with putting the `added` lines in place of the `removed` ones. Notes the words kept in `old`. */
function findWeakening(removed: readonly Line[], added: readonly Line[], old: OldWords): string | undefined {
  const words = added.flatMap((line) => line.words.map((word) => ({ word, line })));
  const kept = new Set<number>();
  let next = 0;
  for (const { line, words: wanted, startsTest } of removed) {
    for (const word of wanted) {
      // The words of an old test don't count as kept when they turn up in the new test after it.
      const at = words.findIndex(
        (each, n) => n >= next && (each.word === word || (each.line.startsTest && !startsTest)),
      );
      if (words[at]?.word !== word) return `Line ${line} of the committed file was changed or removed`;
      old.set(words[at].line, [...(old.get(words[at].line) ?? []), word]);
      kept.add(at);
      next = at + 1;
    }
  }
  const first = words.find(
    ({ word, line }, at) => !kept.has(at) && (OPENER.test(word) || (word === 'return' && line.exits)),
  );
  return first?.word === 'return' ? `Line ${first.line.line} adds a \`return\` to old code` : undefined;
}

/** Finds a new `return`, `if` or `try` by which a test can pass without its old lines. */
function findBypass(lines: readonly Line[], old: OldWords): string | undefined {
  const isNew = (line: Line, word: string): boolean => !old.get(line)?.includes(word);
  /** The first new `return` in each test. */
  const exits = new Map<Line, Line>();
  for (const [line, open] of nest(lines)) {
    const start = open.findLastIndex(({ startsTest }) => startsTest);
    const [test, inner] = [open[start], open.slice(start + 1)];
    if (!test || test === line) continue;
    if (old.has(line)) {
      const exit = exits.get(test);
      if (exit) return `Line ${exit.line} adds a \`return\` to old code`;
      for (const outer of inner) {
        const word = /^(if|try)\b/.exec(outer.text)?.[0];
        if (word && isNew(outer, word)) return `Line ${outer.line} puts old code under a new \`${word}\``;
      }
    }
    const leavesTest = inner.every(
      ({ text }) => /^return\b/.test(text) || (CONTROL.test(text) && !FUNCTION.test(text)),
    );
    if (leavesTest && /\breturn\b/.test(line.text) && isNew(line, 'return') && !exits.has(test)) exits.set(test, line);
  }
  return undefined;
}

/** Each line that skips a test or lets it fail, with the line that declares that test. */
function listExcuses(lines: readonly Line[]): { line: number; test: Line }[] {
  const isMark = ({ text }: Line): boolean => /^(@|#\[)/.test(text);
  return nest(lines).flatMap(([excuse, open]) => {
    if (!excuse.excuses) return [];
    const test = isMark(excuse)
      ? lines.find((each) => each.line > excuse.line && each.indent === excuse.indent && !isMark(each))
      : open.findLast(({ startsTest }) => startsTest);
    return test ? { line: excuse.line, test } : [];
  });
}

function findNewExcuse(before: readonly Line[], after: readonly Line[], old: OldWords): string | undefined {
  const had = listExcuses(before).map(({ test }) => test.words.join());
  for (const { line, test } of listExcuses(after)) {
    const words = old.get(test)?.join();
    if (words === undefined) continue;
    if (!had.includes(words)) return `Line ${line} lets an old test be skipped or fail`;
    had.splice(had.indexOf(words), 1);
  }
  return undefined;
}

/** Throws unless `after` only adds to the code in `before`. Layout, comments and imports are free. */
export function checkOnlyAdded(path: string, before: string, after: string): void {
  if (!isTestCode(path)) return;
  const refuseIf = (problem: string | undefined): void => {
    if (problem) throw new Refusal('test-weakened', `${problem}, which may weaken a test.`, KEEP, path);
  };
  const comparator = (a: Line, b: Line): boolean => a.words.join() === b.words.join();
  const [was, lines] = [readCode(path, before), readCode(path, after)];
  const hasWords = ({ words }: Line): boolean => words.length > 0;
  const parts = diffArrays(was.filter(hasWords), lines.filter(hasWords), { comparator });
  const old: OldWords = new Map();
  for (const [index, { added, removed, value }] of parts.entries()) {
    const next = parts[index + 1];
    if (removed) refuseIf(findWeakening(value, next?.added ? next.value : [], old));
    else if (!added) for (const line of value) old.set(line, line.words);
    else if (!parts[index - 1]?.removed) refuseIf(findWeakening([], value, old));
  }
  refuseIf(findBypass(lines, old) ?? findNewExcuse(was, lines, old));
}

export const namedTests = (run: Pick<Run, 'tests'> | undefined): TestCase[] =>
  (run?.tests ?? []).filter(({ wholeFile }) => !wholeFile);

/** Pairs each of `tests` with one of `others`, since names repeat. Gives those that are left over. */
export function unmatched(
  tests: readonly TestCase[],
  others: readonly TestCase[],
  nameOf = (name: string): string => name,
): TestCase[] {
  const keyOf = ({ file, name }: TestCase): string => `${file}\0${nameOf(name)}`;
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return tests.filter((test) => {
    const count = left.get(keyOf(test)) ?? 0;
    left.set(keyOf(test), count - 1);
    return count <= 0;
  });
}

/** A new parameter changes the names of all of a pytest test's cases. */
const withoutParameters = (name: string): string => name.replace(/^((?:\w+ > )*test\w*)\[.*\]$/s, '$1');

/** Throws unless each test that ran at the base runs in the locked files too. */
export function checkKept(baseline: Run | undefined, run: Run): void {
  const ran = (each: Run | undefined): TestCase[] => namedTests(each).filter(({ status }) => status !== 'skipped');
  // A panic in Go, or an error before a subtest, leaves the rest of that test for the green runs to show.
  const isCutOff = ({ name }: TestCase): boolean =>
    ran(run).some((each) => each.status === 'failed' && name.startsWith(`${each.name} > `));
  const lost = unmatched(ran(baseline), ran(run), withoutParameters).find((each) => !isCutOff(each));
  if (!lost) return;
  const problem = `The old test "${lost.name}" no longer runs: it was removed, renamed or skipped, or another is marked \`only\`.`;
  throw new Refusal('test-weakened', problem, KEEP, lost.file || undefined);
}
