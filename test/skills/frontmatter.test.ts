import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readDocument } from '../../src/skills/frontmatter.ts';
import { CrashtestError } from '../../src/system/errors.ts';
import { codesOf, importDemo, skillText } from './support.ts';

const withYaml = (yaml) => `---\n${yaml}\n---\nBody.\n`;
const seeded = { seed: 7, numRuns: 300 };

test.each([
  ['description: 1.10', '1.10', []],
  ['description: "a # b" # note', 'a # b', []],
  ['description: a --- b', 'a --- b', []],
  ['license: &l MIT\ndescription: *l', 'MIT', []],
  ['description: Use when: a\n  or b', 'Use when: a or b', ['unquoted-colon']],
  ['description: "Say "hi" twice"', 'Say "hi" twice', ['invalid-yaml']],
  ['description: *Bold* claim', '*Bold* claim', ['invalid-yaml']],
  ['description: One\nand two', 'One and two', ['invalid-yaml']],
  ['description:Tight', 'Tight', ['invalid-yaml']],
  ['description: [Fill this in]', '[Fill this in]', ['not-text']],
  ['description: "a\\tb"\nmetadata:\n  a: b\n c: d', 'a\tb', ['invalid-yaml', 'metadata-format']],
  ['description: Same\ndescription: Same', 'Same', ['repeated-key']],
  ['description: ~', 'Body.', ['missing-description']],
  ['description: #1 tool', 'Body.', ['description-cut', 'missing-description']],
  ['description: Fills <name>', 'Fills <name>', ['angle-brackets']],
  [`description: ${'😀'.repeat(1024)}`, '😀'.repeat(1024), []],
  ['description: A\nallowed-tools: Read Bash(cut -d, -f1)', 'A', []],
])('reads case %#', async (yaml, description, codes) => {
  const { skill } = await importDemo(withYaml(`name: demo\n${yaml}`));
  expect([skill.name, skill.description, codesOf(skill.warnings)]).toEqual(['demo', description, codes]);
});

test.each([
  ['../../Evil', ['invalid-name', 'name-mismatch']],
  ['a'.repeat(65), ['long-name', 'name-mismatch']],
  ['日本語', ['name-mismatch']],
])('the name %s never becomes the folder', async (name, codes) => {
  const { skill } = await importDemo(skillText(name));
  expect([skill.name, skill.folder, skill.bodyLine, codesOf(skill.warnings)]).toEqual([name, 'demo', 5, codes]);
});

test.each(['# Title\n\n---\n\nText\n\n---\n', '# Title\n\n```\n---\nname: example\n---\n```\n'])(
  'a rule or an example is not frontmatter (%#)',
  async (text) => {
    const { skill } = await importDemo(text);
    expect([skill.name, skill.description, codesOf(skill.warnings)]).toEqual(['demo', 'Title', ['no-frontmatter']]);
  },
);

const bomb = (seed) =>
  [
    `k0: &k0 ${seed}`,
    ...Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`),
  ].join('\n');

test.each([
  ['an alias bomb', withYaml(bomb('lol')), 'yaml-alias-bomb'],
  ['a bomb of empty lists', withYaml(bomb('[]')), 'yaml-alias-bomb'],
  ['a bomb in invalid YAML', withYaml(`description: a: b\n${bomb('lol')}`), 'yaml-alias-bomb'],
  ['an alias cycle', withYaml('a: &a [*a]'), 'yaml-alias-bomb'],
  ['huge frontmatter', withYaml(`a: ${'x'.repeat(300_000)}`), 'frontmatter-too-large'],
  ['a conflict in invalid YAML', withYaml('description: a: b\ndescription: c'), 'duplicate-key'],
  ['UTF-16 with no mark', Buffer.from(skillText('demo'), 'utf16le'), 'bad-encoding'],
])('refuses %s', async (_, text, code) => {
  expect((await importDemo(text)).refusal.code).toBe(code);
});

test('a stray byte in the body is only a warning', async () => {
  const { skill } = await importDemo(Buffer.from(skillText('demo', 'Café'), 'latin1'));
  expect(skill.warnings).toMatchObject([{ code: 'body-not-utf8', line: 6 }]);
});

test('any description that YAML can write is read back, however the file is saved', () => {
  const saves = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ];
  const unit = fc.oneof(fc.constantFrom(...':#-"\'\n |>*&é😀'), fc.constantFrom('---', 'word'));
  const property = fc.property(fc.string({ unit }), fc.constantFrom(...saves), (description, save) => {
    const { fields, body } = readDocument(save(`---\n${stringify({ description })}---\nBody.\n`), 'SKILL.md');
    expect([fields.get('description').text, body]).toEqual([description.trim(), 'Body.\n']);
  });
  fc.assert(property, seeded);
});

test('any frontmatter is either read or refused with a cause', () => {
  const unit = fc.constantFrom(
    ...':#-"\'\n\t |>[]{}?,!%',
    'name: ',
    'description: ',
    '&a ',
    '*a',
    '---\n',
    'x',
    '<<: ',
  );
  const property = fc.property(fc.string({ unit, maxLength: 25 }), (yaml) => {
    try {
      readDocument(Buffer.from(withYaml(yaml)), 'SKILL.md');
    } catch (error) {
      expect(error).toBeInstanceOf(CrashtestError);
    }
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});
