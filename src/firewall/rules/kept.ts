import { diffArrays } from 'diff';
import type { TestCase } from '../../runners/test-case.ts';
import type { Run } from '../record.ts';
import { Refusal } from '../refusal.ts';

const KEEP = 'Only add to it. Commit any other change to old tests by itself, before `crashtest fix init`.';

const DATA = /(^|\/)(__)?(fixtures?|snapshots|testdata)(__)?\//i;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|pl|t|sh|bats|c|cc|cpp|swift)$/;

export const isCode = (path: string): boolean => CODE.test(path);

/** Tests and their helpers, as opposed to the data that they read. */
export const isTestCode = (path: string): boolean => isCode(path) && !DATA.test(path);

const STRING = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/.source;
const IMPORT =
  /^[ \t]*(?:(?:import|from \S+ import) *\([^)]*\)|(?:import|use) [^\n{]*\{[^}]*\}.*|(?:import|from|use) .*|(?:const|let|var) [^=;]+= *require\(.*)/gm;
/** Taking these out makes a test stronger. */
const SKIP =
  /^[ \t]*(?:@\S*(?:skip|xfail|expectedFailure)\w*(?:\((?:[^()]|\([^()]*\))*\))?|#\[ignore.*|(?:t\.Skip|this\.skip|pytest\.skip).*)|\.(?:skip|todo|only|fails|failing)\b|\b(?:skip|todo|only): *true|\bx(?=(?:it|test|describe)\()/gm;

const WORD = /[\p{L}\p{N}_]+|=>|[-+*/%<>=!&|^~]/gu;
const DECLARATION = /^\s*(?:(?:test|it|describe)\b[.\w]*\(|(?:async )?def test|func Test|fn \w+\(\)|@|#\[)/;
/** After one of these, a `return` belongs to new code or to a new case. */
const OPENER = /^(=>|function|def|func|fn|\||if|else|case|catch|except)$/;

interface Line {
  line: number;
  words: string[];
  startsTest: boolean;
  /** It has a `return` with no value. */
  exits: boolean;
}

/** The words and operators on each line that has any, without comments, imports and skips. */
function readCode(path: string, source: string): Line[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, '');
  const comment = /\.(py|rb|pl|t|sh|bats)$/.test(path) ? '#.*' : String.raw`(?<!\\)(?://.*|/\*[\s\S]*?\*/)`;
  const code = source
    .replace(new RegExp(`(${STRING})|${comment}`, 'g'), (all, string?: string) => string ?? blank(all))
    .replace(IMPORT, blank)
    .replace(SKIP, blank);
  return code.split('\n').flatMap((text, at) => {
    const words = [...(text.match(WORD) ?? [])];
    const exits = /\breturn\s*([;}]|$)/.test(text);
    return words.length > 0 ? { line: at + 1, words, startsTest: DECLARATION.test(text), exits } : [];
  });
}

/** What is wrong with putting the `added` lines in place of the `removed` ones. */
function findWeakening(removed: readonly Line[], added: readonly Line[]): string | undefined {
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
      kept.add(at);
      next = at + 1;
    }
  }
  const first = words.find(
    ({ word, line }, at) => !kept.has(at) && (OPENER.test(word) || (word === 'return' && line.exits)),
  );
  return first?.word === 'return' ? `Line ${first.line.line} adds a \`return\` to old code` : undefined;
}

/** Throws unless `after` only adds to the code in `before`. Layout, comments and imports are free. */
export function checkOnlyAdded(path: string, before: string, after: string): void {
  if (!isTestCode(path)) return;
  const comparator = (a: Line, b: Line): boolean => a.words.join() === b.words.join();
  const parts = diffArrays(readCode(path, before), readCode(path, after), { comparator });
  for (const [index, { added, removed, value }] of parts.entries()) {
    const next = parts[index + 1];
    const problem = removed
      ? findWeakening(value, next?.added ? next.value : [])
      : added && !parts[index - 1]?.removed && findWeakening([], value);
    if (problem) throw new Refusal('test-weakened', `${problem}, which may weaken a test.`, KEEP, path);
  }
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
