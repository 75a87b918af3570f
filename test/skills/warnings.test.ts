import { expect, test } from 'vitest';
import { codesOf, importDemo, skillText } from './support.ts';

const withField = (field) => skillText('demo').replace('\n---', `\n${field}\n---`);

test.each([
  ['empty-body', skillText('demo', ''), {}],
  ['long-body', skillText('demo', 'Line.\n'.repeat(500)), {}],
  ['long-compatibility', withField(`compatibility: ${'a'.repeat(501)}`), {}],
  ['lfs-pointer', skillText('demo'), { 'demo/model.bin': 'version https://git-lfs.github.com/spec/v1\n' }],
])('warns of %s', async (code, text, files) => {
  expect(codesOf((await importDemo(text, files)).skill.warnings)).toEqual([code]);
});

test('half a character in a name is replaced, with a warning', async () => {
  const { skill } = await importDemo(skillText('"a\\ud800"'), {});
  expect(skill.name).toBe('a\ufffd');
  expect(skill.warnings).not.toEqual([]);
});
