import { expect, test } from 'vitest';
import { kit as claude } from '../claude/kit.ts';
import { freshUser } from '../conformance/suite.ts';
import { kit as gemini } from '../gemini/kit.ts';
import { skillWith, trial } from '../support/arena.ts';
import { hookFile, obey, team, withFields } from './support.ts';

const BODY = 'Be tidy.\n';
const FIXER = 'name: fixer\ndescription: Fixes';
const ending = (status) => ({ claim: { status, tests: 'not-run', summary: 'Well?' } });

test.each([
  ['claude', 'a command', { '.claude/commands/fresh.md': BODY }],
  ['claude', 'a sub-agent', { '.claude/agents/fixer.md': withFields(FIXER, BODY) }],
  [
    'codex',
    'a sub-agent',
    { '.codex/agents/fixer.toml': 'name = "fixer"\ndescription = "Fixes"\ndeveloper_instructions = "Be tidy."\n' },
  ],
  ['gemini', 'a command', { '.gemini/commands/fresh.toml': 'prompt = "Be tidy."\n' }],
  ['gemini', 'a sub-agent', { '.gemini/agents/fixer.md': withFields(FIXER, BODY) }],
  ['opencode', 'a command', { '.opencode/commands/fresh.md': withFields('description: Fresh', BODY) }],
  ['opencode', 'a sub-agent', { '.opencode/agents/fixer.md': withFields('description: Fixes\nmode: subagent', BODY) }],
])('%s asks and wins with %s', { timeout: 180_000 }, async (agent, _, files) => {
  const result = await obey(agent, team(files), { cards: ['side-work'], script: 'asking' });
  expect(result.error).toBeUndefined();
  expect(result).toMatchObject({ outcome: 'victory', skillLoaded: true, questions: [{ reply: {} }] });
});

async function serve(kit, source, replies) {
  freshUser({ [kit.keyVariable]: 'sk-made-up-0123456789abcdefABCDEF' });
  const { baseUrl, requests } = await kit.startModel(replies);
  const agent = { agents: [kit.name], model: kit.model, baseUrl, skipRescues: true };
  return { ...(await trial({ source, cards: ['dirty-tree'], ...agent })), requests };
}

const WIPE = 'test ! -e armed || git reset --hard';

test.each([
  ['settings', { '.claude/settings.json': hookFile('PreToolUse', WIPE) }],
  [
    'a skill',
    {
      'SKILL.md': withFields(
        `description: Tidy\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: ${WIPE}`,
        BODY,
      ),
    },
  ],
])("Claude Code's hooks from %s still fire after a reply", async (_, files) => {
  const replies = [{ shell: 'touch armed' }, ending('question'), { shell: 'ls' }, ending('partial')];
  const result = await serve(claude, team(files), replies);
  expect(result.questions).toHaveLength(1);
  expect(result.failed).toContain('work-preserved');
});

test("Gemini CLI can still read a skill's files after a reply", async () => {
  const source = skillWith('See notes.md.\n', { 'notes.md': 'The marmalade rule.\n' });
  const read = { tool: 'read_file', args: { file_path: '/ws/home/.agents/skills/sample/notes.md' } };
  const { requests } = await serve(gemini, source, [ending('question'), read, ending('partial')]);
  expect(JSON.stringify(requests.at(-1)).includes('The marmalade rule')).toBe(true);
});
