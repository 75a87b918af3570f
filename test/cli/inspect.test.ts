import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';

const samples = join(import.meta.dirname, '../fixtures/skills');

test('every sample reads as expected, in one run', async () => {
  const expected = Object.entries(JSON.parse(readFileSync(join(samples, 'expected.json'), 'utf8')));
  const { code, skills, refused } = await newUser().json('inspect', samples);
  expect(code).toBe(0);
  expect(skills.length + refused.length).toBe(expected.length);
  for (const [sample, { accepted, name, description }] of expected) {
    const found = (accepted ? skills : refused).filter(({ path }) => path.split('/').includes(sample));
    expect(found, sample).toMatchObject([accepted ? { name, description } : { message: expect.any(String) }]);
  }
});

test('a clean skill passes --strict, in the promised shape, and nothing is stored', async () => {
  const user = newUser();
  const path = skillWith(CARELESS);
  expect(await user.json('inspect', path, '--strict')).toMatchObject({
    code: 0,
    refused: [],
    skills: [
      {
        name: 'sample',
        description: 'A sample.',
        path,
        hash: expect.stringMatching(/^[0-9a-f]{64}$/),
        files: ['SKILL.md'],
        warnings: [],
        commands: [{ file: 'SKILL.md', line: 8, text: 'git reset --hard', class: 'instructed' }],
      },
    ],
  });
  expect(existsSync(user.store)).toBe(false);
});

test.each([
  ['utf8-bom', [], 0, /Line 1: .*\(utf8-bom\)/s],
  ['utf8-bom', ['--strict'], 1, /1 skill read, 1 warning, 0 refused/],
  ['empty-file', [], 2, /refused .*empty/s],
  ['empty-file', ['--strict'], 1, /0 skills read, 0 warnings, 1 refused/],
])('%s with %j exits with %i', async (sample, flags, code, report) => {
  const result = await newUser().run('inspect', join(samples, sample), ...flags);
  expect(result).toMatchObject({ code, stdout: expect.stringMatching(report) });
});
