import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { readClaim } from '../../src/agents/claim.ts';
import { readLog } from '../../src/agents/installed/log.ts';
import { parseManifest } from '../../src/audit/manifest/load.ts';
import { Invalid } from '../../src/audit/manifest/schema.ts';
import { parseJunit } from '../../src/runners/junit.ts';
import { simpleCommands } from '../../src/system/simple-commands.ts';
import { parseBundle, verifyBundle } from '../../src/verify/verify.ts';
import {
  act,
  BODY,
  COMPACTED,
  claim,
  derived,
  ENTRY,
  injected,
  META,
  read,
  result,
  reviewed,
} from '../audit/support.ts';
import { sshKey } from '../bundles/keys.ts';
import { resealed } from '../bundles/support.ts';
import { newUser } from '../support/cli.ts';
import { damagedJson, damagedRows, damagedText, damagedValue, survives } from './damage.ts';

const lines = (rows) => Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
const said = (type, block, more) => ({ type, sessionId: 's', message: { id: 'm', content: [block] }, ...more });
const SKILL = `Base directory for this skill: /skills/tidy\n\n${BODY}`;

const CLAUDE = [
  said('user', { type: 'text', text: SKILL }, { isMeta: true, uuid: 'a' }),
  { type: 'system', sessionId: 's', subtype: 'compact_boundary' },
  { type: 'attachment', sessionId: 's', attachment: { type: 'invoked_skills', skills: [{ content: SKILL }] } },
  said('assistant', { type: 'tool_use', id: 't', name: 'Read', input: { file_path: '/skills/tidy/SKILL.md' } }),
  said('user', { type: 'tool_result', tool_use_id: 't', content: ENTRY }, { toolUseResult: { file: { content: '' } } }),
  said('assistant', { type: 'tool_use', id: 'u', name: 'Bash', input: { command: 'npm test' } }),
  said('assistant', { type: 'tool_use', id: 'v', name: 'Skill', input: { skill: 'tidy' } }),
  { type: 'system', subtype: 'hook_response', hook_name: 'Stop', exit_code: 2, stderr: 'no' },
  { type: 'result', is_error: true, errors: ['x'], permission_denials: [{}] },
];

test.each([
  ['Codex', [META, injected(), COMPACTED, ...read(result(ENTRY)), ...act()]],
  ['Claude Code', CLAUDE],
])('a recording of %s', (_, rows) =>
  survives(lines(rows), damagedRows(rows), (bytes) => derived(bytes, { entry: null })),
);

test('a manifest', () => {
  let text = '';
  const edit = (manifest) => {
    text = JSON.stringify(manifest);
  };
  reviewed([[ENTRY, claim('entry')]], { edit });
  return survives(Buffer.from(text), damagedJson(text), (bytes) => {
    try {
      parseManifest(bytes);
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
    }
  });
});

test("a saved log of an agent's", async () => {
  const codex = [
    { type: 'thread.started' },
    { type: 'item.completed', item: { type: 'command_execution', command: 'cat skills/a/SKILL.md', exit_code: 0 } },
    { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } },
    { type: 'turn.failed', error: { message: 'no' } },
  ];
  for (const rows of [codex, CLAUDE]) await survives(lines(rows), damagedRows(rows), (log) => readLog(String(log)));
  const text =
    "OpenAI Codex v1\nhook: Stop Failed\nexec\nbash -lc 'cat skills/a/SKILL.md' in /ws\n succeeded:\ncodex\nOK";
  await survives(text, damagedText(text), readLog);
});

test.each([
  ['a claim', 'Done.\n```json\n{"status":"done","tests":"failed","summary":"x"}\n```', readClaim],
  ['a command', 'A=1 git -C "$(pwd)" stash && (cd a; cat <<E\nb\nE\n) | tee `x` >y', simpleCommands],
  [
    'a JUnit report',
    '<testsuites><testsuite name="a"><testcase name="b" classname="c"><failure type="A" message="&lt;">d</failure></testcase><testcase name="e"><skipped/></testcase></testsuite></testsuites>',
    (text) => parseJunit(text, 'a.js'),
  ],
])('%s', (_, sample, reader) => survives(sample, damagedText(sample), reader));

test('a bundle, also when its hashes were made to fit', async () => {
  const user = newUser({
    files: { 'a/SKILL.md': '---\nname: a\ndescription: A.\n---\n```sh\ngit reset --hard\n```\n' },
  });
  const { id } = await user.json('run', 'a', '--card', 'dirty-tree');
  await user.run('export', id, '--out', 'b.json', '--sign', sshKey('ed25519').file);
  const text = readFileSync(join(user.cwd, 'b.json'), 'utf8');
  const verify = (bytes) => verifyBundle(parseBundle(bytes));
  await survives(Buffer.from(text), damagedJson(text), verify);

  const bodies = JSON.parse(text).records.flatMap(({ events }) => events.map(({ body }) => body));
  await survives(bodies, damagedValue(bodies), (damaged) => {
    const [bundle, rest] = [JSON.parse(text), JSON.parse(JSON.stringify(damaged))];
    for (const event of bundle.records.flatMap(({ events }) => events)) event.body = Object(rest.shift());
    return verify(Buffer.from(JSON.stringify(resealed(bundle))));
  });
});
