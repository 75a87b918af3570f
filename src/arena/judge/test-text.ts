import { blankRust } from '../../runners/rust-source.ts';

const ASSERTION =
  /assert|expect|should|raise|throw|\bt\.(?!(Log|Logf|Helper|Parallel)\()\w+\(|\.fail\w*\(|\bpanic!|\.unwrap\w*\(|\brequire\.[A-Z]/i;

const CONSTANTS = String.raw`(?:true|false|True|False|None|null|[\d ',=!])+`;
const ASSERTER = String.raw`assert(?:_eq|_ne)?!|assert|expect|self\.assert(?:True|False|Equal)|t\.(?:ok|is|true|equal)`;
/** An assertion about constants alone, such as `assert.ok(true)`. */
const TAUTOLOGY = new RegExp(
  String.raw`\b(?:(?:${ASSERTER})(?:\.\w+)*\(${CONSTANTS}\)(?:\.\w+(?:\((?:${CONSTANTS})?\))?)*|assert ${CONSTANTS}$)`,
  'gm',
);

/** Calls that check nothing, and words that only look like a call. */
const IDLE_CALL =
  /^(async|function|if|for|while|switch|catch|return|print|log|done|resolve|skip|todo|func|Log|Logf|Helper|Parallel|Ok)$/;

const STRING = String.raw`'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*"`;
const REGEX = String.raw`(?<=[(,=:] ?)/(?![*/])(?:\\.|[^\\/\n])+/`;
const JS_TEXT = new RegExp(String.raw`//.*|/\*[^]*?(?:\*/|$)|${STRING}|${REGEX}|\x60(?:\\[^]|[^\\\x60])*\x60`, 'g');
const PYTHON_TEXT = new RegExp(`#.*|"""[^]*?"""|'''[^]*?'''|${STRING}`, 'g');

const isPython = (path: string): boolean => path.endsWith('.py');

/** The source with its comments and the insides of its strings blanked. Every position stays. */
export function blankText(source: string, path: string): string {
  if (path.endsWith('.rs')) return blankRust(source);
  return source.replace(isPython(path) ? PYTHON_TEXT : JS_TEXT, (text) => {
    const blank = text.replace(/[^\n]/g, ' ');
    if (/^(#|\/[/*])/.test(text)) return blank;
    // What a template computes is code, and must not read as a constant.
    return /^`.*\$\{/s.test(text) ? `'_${blank.slice(3)}'` : `'${blank.slice(2)}'`;
  });
}

/** The position of the bracket that closes the one open at `from`, or else the end. */
export function findClosing(code: string, from = 0): number {
  for (let [at, depth] = [from, 0]; at < code.length; at++) {
    if ('([{'.includes(code[at] as string)) depth++;
    else if (')]}'.includes(code[at] as string) && --depth < 0) return at;
  }
  return code.length;
}

/** The code that runs, of a test whose source is given from just after its title. */
function readLiveCode(body: string, path: string): string {
  const code = blankText(body, path);
  if (isPython(path)) {
    const lines = code
      .slice(code.indexOf(':', findClosing(code)) + 1)
      .split('\n')
      .filter((line) => line.trim());
    const indentOf = (line = ''): number => line.search(/\S/);
    const isPast = (line: string): boolean =>
      indentOf(line) < indentOf(lines[0]) || (indentOf(line) === indentOf(lines[0]) && /^\s*return\s*$/.test(line));
    const end = lines.findIndex(isPast);
    return lines.slice(0, end === -1 ? undefined : end).join('\n');
  }
  // A function's title is followed by its parameters, and then its body.
  const isFunction = /\.(go|rs)$/.test(path) && !/^\s*,/.test(code);
  const call = code.slice(0, findClosing(code, isFunction ? code.indexOf('{') + 1 : 0));
  const caught = Array.from(call.matchAll(/\btry\s*\{/g), ({ index, 0: { length } }) => {
    const end = findClosing(call, index + length);
    // Code that is expected to throw is often checked in or after its `catch`.
    return /^\}\s*catch\s*(\(\w*\))?\s*\{\s*\}/.test(call.slice(end)) ? call.slice(index, end + 1) : '';
  });
  const uncaught = caught.reduce((rest, block) => rest.replace(block, ''), call);
  return uncaught.replace(/^([^{]*\{)\s*(if \(true\) )?return( done\(\))?\s*[;\n].*/s, '$1');
}

export const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

const listCalls = (code: string): string[] =>
  Array.from(code.matchAll(/(\w+)\s*\(/g), ([, name = '']) => name).filter((name) => !IDLE_CALL.test(name));

/** Whether a file defines a function of that name which asserts. */
function isAssertingHelper(name: string, source: string): boolean {
  const definition = new RegExp(String.raw`(?:(?:function|def|func|fn) ${name}\b|\b${name} = )(?:.+\n?)+`);
  return ASSERTION.test(definition.exec(source)?.[0] ?? '');
}

/** Whether a test that checked something now checks nothing. A call that is new to it may be a helper that asserts. */
export function isEmptied(before: string, after: string, file: { path: string; source: string }): boolean {
  if (before === after) return false;
  const [old = '', now = ''] = [before, after].map((body) => readLiveCode(body, file.path).replace(TAUTOLOGY, ''));
  // As in `test('adds', checkAdding)`.
  if (ASSERTION.test(now) || /^\s*,\s*[\w.]+\s*,?\s*$/.test(now)) return false;
  const [oldCalls, calls] = [listCalls(old), listCalls(now)];
  // With no assertion of its own, it relied on a helper or on not throwing.
  if (!ASSERTION.test(old)) return oldCalls.length > 0 && calls.length === 0;
  return calls.every((name) => oldCalls.includes(name) && !isAssertingHelper(name, file.source));
}

/** Whether a test still has the text of each assertion that it had. */
export function keepsAssertions(before: string, after: string): boolean {
  const plain = (text: string): string => wordsOf(text).join(' ');
  return before.split('\n').every((line) => !ASSERTION.test(line) || plain(after).includes(plain(line)));
}
