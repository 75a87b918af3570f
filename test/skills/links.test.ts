import { expect, test } from 'vitest';
import { importDemo, skillText } from './support.ts';

test.each([
  ['[a](refs/a%20b.md#x) [b](<refs/a b.md>) [c](./refs/) [d](#top) [e](https://example.test/x) [f](refs/(1).md)', []],
  ['[a](${CLAUDE_SKILL_DIR}/x.md) `[b](gone.md)`\n\n[^1]: note', []],
  ['```\n\n# Example\n\n[a](gone.md)\n```', []],
  ['````\n```\n\n[a](gone.md)\n````', []],
  ['<!--\n\n[a](gone.md)\n\n-->', []],
  ['Text\n\n    [a](gone.md)', []],
  ['1. Step\n\n    [a](gone.md)', ['broken-link 8']],
  ['```\ncode\n```\n\nText\n\n![a](gone.png)', ['broken-link 12']],
  ['See [a].\n\n[a]: gone.md', ['broken-link 8']],
  ['[a] [a]\n\n> [a]: gone.md\n> [A]: lost.md\n\n[b](gone.md)', ['broken-link 8', 'broken-link 9', 'broken-link 11']],
  ['`a\nb` [![c](gone.png)\n](gone.md)\n![d](gone.png)', ['broken-link 7', 'broken-link 7', 'broken-link 9']],
  ['| a | b |\n|---|---|\n| `x | [a](gone.md)` | y |', []],
  ['[a](../demo/SKILL.md)\n[b](/notes.md)', ['outside-link 6', 'outside-link 7']],
  [`[a](gone.md)\n\n${'> '.repeat(15_000)}[b](gone.md)`, ['broken-link 6']],
])('links in case %#', async (body, expected) => {
  const { skill } = await importDemo(skillText('demo', body), { 'demo/refs/a b.md': '', 'demo/refs/(1).md': '' });
  expect(skill.warnings.map(({ code, line }) => `${code} ${line}`)).toEqual(expected);
});
