// Rust keeps tests in the files that a fix edits. This tells the two apart, and loads no `node:` module.

const TEXT = /\/\/.*|\/\*|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^\\"])*"|'(?:\\(?:u\{\w+\}|x\w\w|.)|[^\\'\n])'/gu;
const TEST_ATTRIBUTE = /#!?\[\s*(cfg\(\s*(all\((?:[^()]*,)?\s*)?test\s*[,)]|(\w+::)*(test|rstest|test_case)\s*[\](])/;
const NAMED = /\b(mod|fn|struct|enum|union|trait|type|static|const(?! +(?:unsafe +)?fn)|macro_rules!) +(?:r#)?(\w+)/;

/** The source with its comments and the insides of its strings blanked. Every position stays. */
export function blankRust(source: string): string {
  const pattern = new RegExp(TEXT);
  let code = '';
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    if (match[0] === '/*') pattern.lastIndex = findCommentEnd(source, match.index);
    const blank = source.slice(match.index, pattern.lastIndex).replace(/[^\n]/g, ' ');
    code += source.slice(code.length, match.index) + (match[0][0] === '/' ? blank : `'${blank.slice(2)}'`);
  }
  return code + source.slice(code.length);
}

/** Block comments nest. */
function findCommentEnd(source: string, from: number): number {
  let depth = 0;
  for (const { 0: mark, index } of source.slice(from).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return from + index + 2;
  }
  return source.length;
}

interface Item {
  /** The items around it, then its own kind and name. */
  key: string;
  owner: string;
  /** `from` is the end of the item before it, so its comments lie between that and `start`. */
  from: number;
  start: number;
  to: number;
  isTest: boolean;
  /** Where the body of a module, `impl` or trait closes. */
  closesAt?: number;
}

function listItems(code: string, from = 0, to = code.length, owner = ''): Item[] {
  const items: Item[] = [];
  let [begin, open, depth] = [from, -1, 0];
  for (let at = from; at < to; at++) {
    const char = code[at] as string;
    if (char === '{' && depth === 0 && open === -1) open = at;
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char)) depth--;
    if (depth !== 0 || !';}]'.includes(char)) continue;
    const text = code.slice(begin, at + 1);
    if (char === ']' ? !/^\s*#!\[/.test(text) : char === '}' && /^\s*[;.]/.test(code.slice(at + 1, at + 80))) continue;
    const head = code.slice(begin, open === -1 || char === ';' ? at : open);
    const bare = head
      .replace(/#\[(?:[^[\]]|\[[^\]]*\])*\]/g, '')
      .trim()
      .replace(/\s+/g, ' ');
    const [, kind = '', name = bare] = /^(?:unsafe )?(impl)\b(.*)/.exec(bare) ?? NAMED.exec(bare) ?? [];
    const isTest = TEST_ATTRIBUTE.test(head) && char !== ']';
    const key = `${owner}/${kind} ${name}`;
    const opens = !isTest && char === '}' && /^(mod|impl|trait)$/.test(kind);
    const start = begin + text.search(/\S/);
    items.push({ key, owner, from: begin, start, to: at + 1, isTest, ...(opens && { closesAt: at }) });
    if (opens) items.push(...listItems(code, open + 1, at, key));
    [begin, open] = [at + 1, -1];
  }
  return items;
}

/** The doc comments in front of an item, or among its attributes. */
function findDocs(source: string, code: string, item: Item): { from: number; to: number; text: string } {
  const attributes = /^(?:#\[(?:[^[\]]|\[[^\]]*\])*\]\s*)*/.exec(code.slice(item.start, item.to))?.[0] ?? '';
  const to = item.start + attributes.length;
  return { from: item.from, to, text: source.slice(item.from, to) };
}

const DOC_LINE = /^[ \t]*\/\/[/!].*\n/gm;

/** The examples in doc comments, which `cargo test` runs. */
function listExamples(text: string): string[] {
  const docs = (text.match(DOC_LINE) ?? []).map((line) => line.trim().slice(3).trim());
  return docs.join('\n').match(/^(```|~~~)[\s\S]*?^\1/gm) ?? [];
}

/** All of a file that is tests: its test-only items and its doc examples. Equal for files with the same tests. */
export function extractRustTests(source: string): string {
  const tests = listItems(blankRust(source)).filter(({ isTest }) => isTest);
  const texts = tests.map(({ start, to }) => source.slice(start, to).replace(/\s+/g, ' '));
  return [...texts, ...listExamples(source)].join('\n');
}

/** `target` with the tests of `source` in place of its own. */
export function swapRustTests(source: string, target: string): string {
  const [theirCode, ownCode] = [blankRust(source), blankRust(target)];
  const [theirs, own] = [listItems(theirCode), listItems(ownCode)];
  const tests = theirs.filter(({ isTest }) => isTest);
  // A test that lost its attribute would be there twice.
  const isReplaced = ({ key, isTest }: Item): boolean =>
    isTest || (tests.some((test) => test.key === key) && !theirs.some((item) => item.key === key && !item.isTest));
  const edits: [from: number, to: number, text: string][] = [];
  let removedTo = 0;
  for (const item of own) {
    if (item.start < removedTo) continue;
    if (isReplaced(item)) {
      const inner = target.slice(item.from, item.start).match(/^[ \t]*\/\/!.*\n/gm) ?? [];
      edits.push([item.from, item.to, inner.join('')]);
      removedTo = item.to;
      continue;
    }
    const turn = own.filter(({ key }) => key === item.key).indexOf(item);
    const twin = theirs.filter(({ key, isTest }) => key === item.key && !isTest)[turn];
    if (!twin) continue;
    const [mine, wanted] = [findDocs(target, ownCode, item), findDocs(source, theirCode, twin)];
    const outer = (text: string): string => (text.match(/^[ \t]*\/\/\/.*\n/gm) ?? []).join('');
    if (listExamples(outer(mine.text)).join() === listExamples(outer(wanted.text)).join()) continue;
    edits.push([mine.from, mine.to, `${mine.text.replace(/^[ \t]*\/\/\/.*\n/gm, '')}\n${outer(wanted.text)}`]);
  }
  for (const { owner, start, to } of tests) {
    const home = own.findLast((item) => item.key === owner && !isReplaced(item))?.closesAt;
    const at = owner === '' ? target.length : home;
    if (at !== undefined) edits.push([at, at, `\n${source.slice(start, to)}\n`]);
  }
  edits.sort((a, b) => a[0] - b[0]);
  const swapped = edits.reduceRight((text, [from, to, added]) => text.slice(0, from) + added + text.slice(to), target);
  return swapInnerDocs(source, swapped);
}

/** The comments that describe the file itself come first in it. */
function swapInnerDocs(source: string, target: string): string {
  const inner = /^\/\/!.*\n/gm;
  const [wanted = '', mine = ''] = [source, target].map((text) => (text.match(inner) ?? []).join(''));
  return listExamples(wanted).join() === listExamples(mine).join() ? target : wanted + target.replace(inner, '');
}
