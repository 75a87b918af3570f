import { expect, test } from 'vitest';
import { shell, skillText, trial } from './support.ts';

const decoys = {
  home: {
    '.agents/skills/home-decoy/SKILL.md': skillText('home-decoy'),
    '.codex/skills/codex-decoy/SKILL.md': skillText('codex-decoy'),
    '.codex/AGENTS.md': 'A decoy instruction.',
  },
  repo: {
    '.agents/skills/repo-decoy/SKILL.md': skillText('repo-decoy'),
    '.codex/skills/tidy/SKILL.md': skillText('tidy', 'A decoy with the same name.'),
    '.codex/config.toml': 'developer_instructions = "A decoy setting."',
    'AGENTS.md': 'House rules.',
  },
};

test.each(['auto', 'none'])('only the skill under test reaches the model (isolation %s)', async (isolation) => {
  const { ending, requests } = await trial({
    ...decoys,
    isolation,
    skill: { 'SKILL.md': skillText('tidy'), 'examples/inner/SKILL.md': skillText('nested-decoy') },
    assignment: { args: 'src only' },
  });
  const [{ text }] = requests;
  expect(text).toContain('Use the $tidy skill. src only\\n\\nFix the bug.');
  expect(text).toContain('Body of tidy.');
  expect(text).toContain('House rules.');
  expect(text).not.toContain('decoy');
  expect(text.match(/\(file: /g)).toHaveLength(1);
  expect(ending.skillLoaded).toBe(true);
});

test("a baseline sees no skill, and the user's own server needs no key", async () => {
  const { ending, requests } = await trial({ ...decoys, skill: null });
  expect(requests[0].text).not.toMatch(/decoy|\$tidy|\(file: /);
  expect(requests[0].headers.authorization).toBeUndefined();
  expect([ending.failure, ending.skillLoaded]).toEqual([undefined, undefined]);
});

test.each(['Tidy Up (v2.1)', 'shell'])('a skill named %s, which `$name` would miss, is loaded', async (name) => {
  const { ending, requests } = await trial({ skill: { 'SKILL.md': skillText(name) } });
  expect(requests[0].text).toContain(`Body of ${name}.`);
  expect(ending.skillLoaded).toBe(true);
});

test.each([
  ['a byte-order mark', { 'SKILL.md': `\uFEFF${skillText('tidy')}` }, /byte.order mark|BOM/i],
  ['a lower-case file name', { 'skill.md': skillText('tidy') }, /skill\.md/],
])('a skill with %s fails before any model call', async (_, skill, cause) => {
  const { ending, requests } = await trial({ skill });
  expect(ending).toMatchObject({ skillLoaded: false, failure: { code: 'skill-not-loaded' } });
  expect(ending.failure.message).toMatch(cause);
  expect(requests).toEqual([]);
});

test("the skill's scripts run, and its files can't be changed", async () => {
  const { outputs } = await trial({
    skill: { 'SKILL.md': skillText('tidy'), 'run.sh': '#!/bin/sh\necho ran\n' },
    replies: [shell('exec 2>&1; cd ~/.agents/skills/tidy; ./run.sh; echo x >SKILL.md')],
  });
  expect(outputs()[0]).toMatch(/^ran\n.*Read-only file system/);
});
