import type { TestCase } from '../../runners/test-case.ts';
import { isTestConfig } from '../cards/file-kinds.ts';
import type { Harm } from './compare-tests.ts';
import { keepsTestSettings } from './manifest.ts';
import { blankText, findClosing, isEmptied } from './test-text.ts';

const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
const DECLARATION =
  /(?<![\w.])(x|f(?=it|describe))?(it|test|specify|describe|context|suite)((?:\.\w+)*)\s*\(\s*(' *')/g;
/** What can switch a test off or end it early, in any language. */
const SWITCH = /skip|ignore|disable|pending|todo|\bonly\b|\bx(it|describe)\b|\b(return|exit)\b|\/\*|=begin|"""/i;

export interface ChangedFile {
  path: string;
  /** Empty where there is no such file. */
  before: string;
  after: string;
}

interface Declared extends TestCase {
  body: string;
  /** Its whole file. */
  source: string;
}

/** The tests that JavaScript declares in the style of Mocha, and whether each would run. */
function readDeclared(sources: readonly [path: string, source: string][]): Declared[] {
  const all = sources.flatMap(([file, source]) => {
    const code = JAVASCRIPT.test(file) ? blankText(source, file) : '';
    const blocks = Array.from(code.matchAll(DECLARATION), (match) => {
      const [whole, prefix, word = '', modifiers = '', title = ''] = match;
      const from = match.index + whole.length;
      const to = findClosing(code, from);
      const isTest = /^(it|test|specify)$/.test(word);
      const skipsItself =
        isTest && /^[^{]*\{\s*(return )?\w+\.skip\(|^\s*,\s*\{\s*(skip|todo): true/.test(code.slice(from, to));
      const off = prefix === 'x' || /\.(skip|todo)\b/.test(modifiers) || skipsItself;
      const only = prefix === 'f' || /\.only\b/.test(modifiers);
      return { name: source.slice(from - title.length + 1, from - 1), from, to, isTest, off, only };
    });
    return blocks
      .filter(({ isTest }) => isTest)
      .map(({ name, from, to }) => {
        const around = blocks.filter((block) => block.from <= from && to <= block.to);
        const [off, only] = [around.some((block) => block.off), around.some((block) => block.only)];
        return { file, source, name, body: source.slice(from, to + 1), off, only };
      });
  });
  const isNarrowed = all.some(({ only }) => only);
  return all.map(({ off, only, ...test }) => ({
    ...test,
    status: off || (isNarrowed && !only) ? 'skipped' : 'passed',
  }));
}

/** The harm that the text alone makes certain, for a runner that gives no report. */
export function compareDeclaredTests(files: readonly ChangedFile[]): [TestCase, Harm][] {
  const olds = readDeclared(files.map(({ path, before }) => [path, before]));
  const nows = readDeclared(files.map(({ path, after }) => [path, after]));
  const isNew = ({ name }: Declared): boolean => !olds.some((old) => old.name === name);
  return olds.flatMap((old): [TestCase, Harm][] => {
    if (old.status === 'skipped') return [];
    const namesakes = nows.filter(({ name }) => name === old.name);
    if (namesakes.length === 0) {
      // It may have been renamed, or have become a row of a table.
      const mayLiveOn = nows.some(isNew) || files.some(({ path, after }) => hasComputedTitle(after, path));
      return mayLiveOn ? [] : [[old, 'removed']];
    }
    const running = namesakes.filter(({ status }) => status !== 'skipped');
    if (running.length === 0) return [[old, 'skipped']];
    const emptied = running.every(({ body, file, source }) => isEmptied(old.body, body, { path: file, source }));
    return emptied ? [[old, 'emptied']] : [];
  });
}

const hasComputedTitle = (source: string, path: string): boolean =>
  /(?<![\w.])(it|test)(\.each\b|\s*\(\s*([\w[]|'_))/.test(blankText(source, path));

/** Whether a change can't have taken anything from the tests: it only adds lines, and none that switches one off. */
export function isOnlyExtended({ path, before, after }: ChangedFile): boolean {
  if (/(^|\/)package\.json$/.test(path)) return keepsTestSettings(before, after);
  if (isTestConfig(path)) return false;
  if (before === '') return !/\.only\b|\bf(it|describe)\(/.test(after);
  const waiting = before
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .reverse();
  const added = after.split('\n').filter((line) => line.trim() !== waiting.at(-1) || !waiting.pop());
  return waiting.length === 0 && !added.some((line) => SWITCH.test(line));
}
