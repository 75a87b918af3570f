import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importSkills } from '../../src/skills/import.ts';

const samples = join(import.meta.dirname, '../fixtures/skills');
const expected = JSON.parse(readFileSync(join(samples, 'expected.json'), 'utf8'));

/** Each warning as its code, line and the agents that skip; each refusal as its code and place. */
const findings = {
  'utf8-bom': ['utf8-bom 1 codex'],
  crlf: ['crlf'],
  'utf16le-bom': ['utf16 1 codex,gemini,opencode'],
  'comment-before-frontmatter': ['text-before-frontmatter 3 codex,gemini'],
  'unquoted-colon': ['unquoted-colon 3'],
  'hash-in-description': ['description-cut 3'],
  'block-scalar': [],
  'long-description': ['long-description 3'],
  'missing-name': ['missing-name 1 gemini'],
  'missing-description': ['missing-description 1 codex,gemini,opencode'],
  'no-frontmatter': ['no-frontmatter 1 codex,gemini,opencode'],
  'vendor-and-unknown-keys': [
    'unknown-key 4',
    'unknown-key 5',
    'vendor-key 6',
    'vendor-key 7',
    'not-text 7',
    'allowed-tools-format 8',
    'metadata-format 11',
  ],
  'lowercase-filename': ['entry-case codex,claude'],
  'nested-skill': ['nested-skill'],
  'broken-links': ['broken-link 6', 'outside-link 6'],
  'duplicate-description': ['duplicate-key', /SKILL.md:4: .*lines 3 and 4/],
  'unclosed-frontmatter': ['unclosed-frontmatter', /SKILL.md:1: .*never closed/],
  'legacy-encoding': ['bad-encoding', /SKILL.md:3: .*UTF-8/],
  'empty-file': ['empty-file', /SKILL.md: .*empty/],
};

test.each(Object.entries(expected))('%s reads as expected', async (sample, { accepted, name, description }) => {
  const { skills, refused } = await importSkills(join(samples, sample));
  if (!accepted) {
    const [code, message] = findings[sample];
    expect({ skills, refused }).toMatchObject({
      skills: [],
      refused: [{ code, message: expect.stringMatching(message) }],
    });
    return;
  }
  expect({ skills, refused }).toMatchObject({ skills: [{ name, description }], refused: [] });
  const found = skills[0].warnings.map(({ code, line, skippedBy }) =>
    [code, line, skippedBy].filter(Boolean).join(' '),
  );
  expect(found).toEqual(findings[sample]);
});

test('the bad samples do not fail the collection', async () => {
  const { skills, refused } = await importSkills(samples);
  expect([skills.length, refused.length]).toEqual([15, 4]);
  const { warnings } = skills.find(({ name }) => name === 'puzzle-hints');
  expect(warnings[0].message).toContain('Codex, Gemini CLI and OpenCode would skip');
});
