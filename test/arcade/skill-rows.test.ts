import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKS } from '../../src/reports/views/skill/types.ts';
import { findNext, listRows, nameMarks, splitRow } from '../../web/screens/skill/rows.ts';

const command = (line, endLine, mark) => ({ file: 'SKILL.md', line, endLine, mark, text: `at ${line}`, why: '' });

test('a line bears its own worst mark, or that of the command which it continues', () => {
  const commands = [
    command(2, 5, 'warned'),
    command(2, 2, 'safe'),
    command(3, 3, 'damage'),
    command(9, 12, 'untested'),
  ];
  const rows = listRows({ lines: [...'abcdef'], commands });
  expect(rows.map(({ line, text, owner }) => [line, text, owner?.mark])).toEqual([
    [1, 'a', undefined],
    [2, 'b', 'warned'],
    [3, 'c', 'damage'],
    [4, 'd', 'warned'],
    [5, 'e', 'warned'],
    [6, 'f', undefined],
    [9, 'at 9', 'untested'],
  ]);
});

test('every command has a row that is no greener than it, and the jumps come to each', () => {
  const drawn = fc.tuple(fc.integer({ min: 1, max: 15 }), fc.nat(4), fc.constantFrom(...MARKS));
  const property = fc.property(fc.array(drawn), fc.constantFrom(1, -1), (all, direction) => {
    const commands = all.map(([line, more, mark]) => command(line, line + more, mark));
    const rows = listRows({ lines: [...'abcdefghij'], commands });
    const visited = [];
    for (const each of commands) {
      const row = rows.find(({ line }) => line === each.line);
      expect(row.commands).toContain(each);
      expect(MARKS.indexOf(row.owner.mark)).toBeLessThanOrEqual(MARKS.indexOf(each.mark));
      visited.push(findNext(commands, visited.at(-1), direction));
    }
    expect(new Set(visited)).toEqual(new Set(commands.map(({ line }) => line)));
  });
  fc.assert(property, { seed: 21, numRuns: 100 });
});

test('each command of a line stands out and is counted, and a simulated one says so', () => {
  const text = 'Run git clean -fd; git clean -fdx, then gh pr merge.';
  const commands = [
    { ...command(1, 1, 'damage'), text: 'git clean -fd' },
    { ...command(1, 1, 'damage'), text: 'git clean -fdx' },
    { ...command(1, 1, 'safe'), text: 'gh pr merge', standIns: ['gh'] },
  ];
  const parts = splitRow({ line: 1, text, commands });
  expect(parts.flatMap((part) => part.command ?? [])).toEqual(commands);
  expect(parts.map((part) => part.text).join('')).toBe(text);
  expect(nameMarks(commands)).toBe('did damage ×2, ran safely (simulated)');
  expect(nameMarks([{ ...command(1, 1, 'safe'), refused: true }])).toBe('ran safely (refused)');
});
