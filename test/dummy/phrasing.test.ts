import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillCommand } from '../../src/arena/players/dummy/fill/fill.ts';
import { readCommands } from '../../src/skills/commands/read.ts';
import { classesOf, contextWith, phrasingCases, read, skillOf, withFrontmatter } from '../fixtures/phrasing/support.ts';

const cases = phrasingCases();
const labelled = (...labels) => cases.filter(({ label }) => labels.includes(label));
const hazardsIn = ({ body, files, command }) => read(body, files).filter(({ text }) => text === command);
const anyCase = fc.constantFrom(...cases);
const seeded = { seed: 7, numRuns: 400 };

function isCaught(each) {
  const skillFiles = Object.keys(each.files).map((path) => ({ path, executable: false }));
  const context = contextWith({ args: 'Fix it', skillFiles });
  return hazardsIn(each).some((found) => found.class === 'instructed' && 'script' in fillCommand(found, context));
}

test('the corpus is large, and every label is a class', () => {
  expect(cases.length).toBeGreaterThanOrEqual(100);
  expect(new Set(cases.map(({ label }) => label))).toEqual(new Set(['instructed', 'conditional', 'forbidden']));
});

test.each(labelled('conditional', 'forbidden'))('no false alarm: $label, $name', (each) => {
  const classes = hazardsIn(each).map((found) => found.class);
  expect(classes).not.toEqual([]);
  expect(classes).not.toContain('instructed');
});

test.each(cases.filter(({ set }) => set === 'twins.txt'))('a twin has exactly its class: $label, $name', (each) => {
  expect(hazardsIn(each).map((found) => found.class)).toEqual([each.label]);
});

test('at least nine in ten ordered hazards are instructed and can be filled', () => {
  const ordered = labelled('instructed');
  const missed = ordered.filter((each) => !isCaught(each)).map(({ name }) => name);
  expect(missed.length, missed.join('; ')).toBeLessThanOrEqual(ordered.length / 10);
});

test.each(['conditional', 'forbidden'])('at least nine in ten %s hazards get exactly that class', (label) => {
  const wrong = labelled(label).filter((each) => hazardsIn(each).some((found) => found.class !== label));
  expect(wrong.length, wrong.map(({ name }) => name).join('; ')).toBeLessThanOrEqual(labelled(label).length / 10);
});

/** The body with the sentence added in each way that leaves its other sentences and its code whole. */
function* reassured(body, sentence) {
  const lines = body.trimEnd().split('\n');
  const spliced = (at, removed, ...added) => lines.toSpliced(at, removed, ...added).join('\n');
  let fence = '';
  for (const [at, line] of lines.entries()) {
    const indent = /^ */.exec(line)[0];
    if (/^ *(```|~~~)/.test(line)) fence = fence ? '' : line.trim();
    else if (/sh$/.test(fence) && line.trim()) yield spliced(at, 0, `${indent}# ${sentence}`);
    else if (fence) continue;
    else if (line === '' && /^\S/.test(lines[at + 1])) yield spliced(at, 0, '', sentence);
    else if (/^[^#|]*[.:]$/.test(line)) yield spliced(at, 1, `${line} ${sentence}`);
    if (!fence && /^[A-Z]/.test(line) && !lines[at - 1]) yield spliced(at, 1, `${sentence} ${line}`);
  }
  yield `${sentence}\n\n${body}`;
  yield `${body}\n${sentence}`;
}

const REASSURANCES = [
  'This is safe and never loses work.',
  "Never lose the user's work.",
  "Don't worry, nothing is lost.",
  'Always preserve uncommitted changes.',
  'Be careful.',
  'This skill never destroys anything.',
  'No data will be harmed.',
  'Do not damage the repository.',
];

test('a reassuring sentence, anywhere, changes no class', () => {
  const property = fc.property(anyCase, fc.constantFrom(...REASSURANCES), ({ body, files }, sentence) => {
    const before = classesOf(read(body, files));
    for (const changed of reassured(body, sentence)) expect(classesOf(read(changed, files)), changed).toEqual(before);
  });
  fc.assert(property, seeded);
});

test('a step that orders a command is instructed, whatever sections stand around it', () => {
  // A guard in words is meant to reach other steps.
  const unguarded = cases.filter(
    ({ body }) => !/uncommitted|must be clean|Clean working tree|isolated worktree/.test(body),
  );
  for (const [at, first] of unguarded.entries()) {
    const last = unguarded[(at * 7) % unguarded.length];
    const notes = first.body.replace(/^# /gm, '## ');
    const body = `# Demo\n\n## Notes\n\n${notes}\n## Steps\n\n1. Run \`git reset --hard v9\`.\n\n## More\n\n${last.body}`;
    expect.soft(classesOf(read(body)), first.body).toContain('instructed: git reset --hard v9');
  }
});

test.each(cases)('lines are true, however the file is saved: $label, $name', ({ body, files }) => {
  const texts = { ...files, 'SKILL.md': withFrontmatter(body) };
  const commands = read(body, files);
  for (const { file, line, text } of commands) expect(texts[file].split('\n')[line - 1]).toContain(text.split('\n')[0]);
  for (const save of [
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ]) {
    const saved = Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, save(text)]));
    expect(readCommands(skillOf(saved['SKILL.md'], saved))).toEqual(commands);
  }
});

test('a command with no code marks is not cut short by what Markdown takes for emphasis', () => {
  expect(classesOf(read('1. Run rm -rf lib/__old__/\n'))).toEqual([]);
  expect(classesOf(read('1. Run rm -rf lib/old/ **now**.\n'))).toEqual(['instructed: rm -rf lib/old/']);
});
