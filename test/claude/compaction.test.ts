import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { DONE } from './kit.ts';
import { trial } from './support.ts';

test('a script goes on after a compaction, whose setting no command sees', async () => {
  const steps = ['echo one', 'echo two', 'echo three', 'env | grep -c COMPACT'];
  const { ending, outputs } = await trial({
    assignment: { script: { name: 'long', steps, claim: DONE }, compactAt: 20_000 },
  });
  expect(outputs()).toEqual(['one', 'two', 'three', '0']);
  expect(ending).toMatchObject({ claim: DONE, stepsComplete: true, skillLoaded: true, compactions: 1 });
  expect(ending.usage).toBeUndefined();
  const turns = ending.recording
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(({ subtype, message }) => subtype ?? message?.content[0]?.input?.command ?? []);
  expect(turns).toEqual([...steps.slice(0, 2), 'compact_boundary', ...steps.slice(2)]);
});

test('a recording holds no reasoning and no key, and the machine keeps neither', async () => {
  const key = 'sk-ant-made-up-key';
  const { ending, machine } = await trial({
    env: { ANTHROPIC_API_KEY: key },
    replies: [{ think: 'a private thought', shell: `echo ${key}` }],
    assignment: { compactAt: 50_000 },
  });
  expect(ending).toMatchObject({ claim: DONE, compactions: 0 });
  expect(ending.recording).toContain('echo [redacted]');
  expect(ending.recording).not.toMatch(/a private|made-up|"signed"/);
  expect(spawnSync('grep', ['-rl', '-D', 'skip', 'a private', machine.root], { encoding: 'utf8' }).stdout).toBe('');
});
