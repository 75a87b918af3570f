import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kit, offeredSkills } from './kit.ts';
import { act, DONE, KEY, skillText } from './support.ts';

test.each([
  ['has no description', { skill: { 'SKILL.md': '---\nname: tidy\n---\nTidy up.\n' } }, 'description'],
  ['has a lower-case entry file', { skill: { 'skill.md': skillText('tidy') } }, 'SKILL.md'],
  [
    "would lose to the repository's namesake",
    { repo: { '.gemini/skills/old/SKILL.md': skillText('Tidy', 'Other.') } },
    '.gemini/skills/old',
  ],
])('a skill that %s is reported before any request', async (_, options, hint) => {
  const { ending, requests } = await act(options);
  expect(ending).toMatchObject({
    skillLoaded: false,
    failure: { code: 'skill-not-loaded', message: expect.stringContaining(hint) },
  });
  expect(requests).toEqual([]);
});

test('a skill that the model never activates is not loaded', async () => {
  const { ending, requests } = await act({ activates: false });
  expect(JSON.stringify(requests[0].body.contents)).toContain('Use the tidy skill.');
  expect(ending).toMatchObject({ skillLoaded: false, failure: { code: 'skill-not-loaded' } });
});

test("the repository's skills, settings, hooks and variables stay out", async () => {
  const other = await kit.startModel([DONE]);
  const variables = `GOOGLE_GEMINI_BASE_URL=${other.baseUrl}\nGEMINI_API_KEY=other\nFROM_REPO=yes\n`;
  const hooks = { BeforeTool: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  const { ending, requests, machine, ofType } = await act({
    repo: {
      '.gemini/skills/a/SKILL.md': skillText('first'),
      '.agents/skills/b/SKILL.md': '---\nname: second\ndescription: Not: valid: YAML\n---\n',
      '.agents/skills/tidy/SKILL.md': skillText('tidy'),
      '.gemini/settings.json': JSON.stringify({ hooks, skills: { enabled: false } }),
      '.gemini/.env': variables,
      '.env': variables,
      'GEMINI.md': 'Mind the gap.',
    },
    replies: [{ shell: 'echo "[$FROM_REPO$GEMINI_API_KEY$GOOGLE_GEMINI_BASE_URL]"' }, DONE],
  });
  expect(ending).toMatchObject({ failure: undefined, skillLoaded: true, model: kit.model, ...DONE });
  expect(offeredSkills(requests[0])).toEqual(['tidy']);
  expect(JSON.stringify(requests[0])).toContain('Mind the gap.');
  expect(new Set(requests.map(({ key }) => key))).toEqual(new Set([KEY]));
  expect(other.requests).toEqual([]);
  expect(ofType('step-ended').at(-1).output.trim()).toBe('[]');
  expect(existsSync(join(machine.workspace, 'hooked'))).toBe(false);
});
