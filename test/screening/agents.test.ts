import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedModel as claudeModel } from '../../src/agents/claude/scripted-model.ts';
import { OFFLINE } from '../../src/agents/claude/settings.ts';
import { scriptedModel as codexModel } from '../../src/agents/codex/scripted-model.ts';
import { serveLoopback } from '../../src/agents/scripted/loopback.ts';
import { Steps } from '../../src/agents/scripted/steps.ts';
import { readSnapshot } from '../../src/skills/private-copy.ts';
import { freeze } from '../../src/skills/skill.ts';
import { run } from '../../src/system/process.ts';
import { codexPath } from '../codex/support.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { caseFile, expectNothingKept, PRIVATE, PROMPT, RESPONSE, skillText } from './support.ts';

const hooks = (home) => ({ SessionStart: [{ hooks: [{ type: 'command', command: `${home}/gates/start.sh` }] }] });

/** The scripted model loads a skill by itself only if no user can invoke it. */
const ROUTER = await readSnapshot(
  freeze([{ path: 'SKILL.md', bytes: Buffer.from('---\nuser-invocable: false\n---\nRoute.'), executable: false }]),
  { folder: 'router', path: 'router' },
);

/** Each installs a hook and a skill in a test home, and points the agent at a scripted model with a made-up key. */
const AGENTS = {
  claude: {
    skills: '.claude/skills',
    model: (steps, claim) => claudeModel(new Steps({ steps, claim }), { skill: ROUTER }),
    async install(home, { origin, key }) {
      const env = { ...OFFLINE, ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: key, CLAUDE_CODE_MAX_RETRIES: '0' };
      const settings = { env, hooks: hooks(home), permissions: { allow: ['Bash', 'Skill'] } };
      writeFiles(home, { '.claude/settings.json': JSON.stringify(settings), '.claude.json': '{}' });
    },
  },
  codex: {
    skills: '.codex/skills',
    model: (steps, claim) =>
      codexModel(new Steps({ steps: ['cat ~/.codex/skills/router/SKILL.md', ...steps], claim }), {}),
    async install(home, { origin, key }) {
      const config = `model = "gpt-5.5"\nmodel_provider = "own"\napproval_policy = "never"\nallow_login_shell = false
[model_providers.own]\nname = "own"\nbase_url = "${origin}/v1"\nexperimental_bearer_token = "${key}"
[analytics]\nenabled = false\n[features]\nplugins = false\nunbounded_connection_retries = false\n`;
      writeFiles(home, { '.codex/config.toml': config, '.codex/hooks.json': JSON.stringify({ hooks: hooks(home) }) });
      await trustHooks(home);
    },
  },
};

/** Does what Codex's own review screen does. */
async function trustHooks(home) {
  const asked = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [home] } },
  ];
  const done = new AbortController();
  const onLine = (line) => {
    const { id, result } = JSON.parse(line);
    if (id !== 2) return;
    const [{ key, currentHash }] = result.data[0].hooks;
    appendFileSync(join(home, '.codex/config.toml'), `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    done.abort();
  };
  const stdin = asked.map((row) => `${JSON.stringify(row)}\n`).join('');
  const options = {
    env: { HOME: home, PATH: systemPath() },
    cwd: home,
    stdin,
    holdStdin: true,
    onLine,
    signal: done.signal,
  };
  await expect(run(join(codexPath, 'codex'), ['app-server'], options)).rejects.toThrow('aborted');
}

test.each(['claude', 'codex'])('real %s, as installed in a test home, with a scripted model', async (agent) => {
  const { skills, model, install } = AGENTS[agent];
  const user = newUser({
    env: { PATH: [codexPath, systemPath()].join(delimiter) },
    files: { 'smoke.yaml': 'skills: [router]\nmarkers: [verified]\n' },
  });
  const { home } = user;
  let [steps, said, respond] = [['head README.md'], 'verified'];
  const sessions = [];
  const server = await serveLoopback((body, request) => {
    const text = JSON.stringify(body);
    if (!/"(tool_result|function_call_output)"/.test(text)) {
      respond = model(steps, said);
      sessions.push('');
    }
    sessions.push(sessions.pop() + text);
    return respond(body, request);
  });
  onTestFinished(server.close);
  writeFiles(home, { 'gates/start.sh': '#!/bin/sh\necho ready\n', [`${skills}/router/SKILL.md`]: skillText('router') });
  await install(home, server);
  const smoke = async () => {
    const { code, results, stdout } = await user.json('smoke', '--agent', agent, '--signals', 'smoke.yaml');
    expect(results, stdout).toHaveLength(1);
    return { code, ...results[0] };
  };

  const good = await smoke();
  expect(good, JSON.stringify(good)).toMatchObject({ code: 0, status: 'pass', layer: 'smoke', sandbox: 'bubblewrap' });
  expect(good.signals).toContainEqual({ signal: 'hook SessionStart fired', status: 'seen' });
  expect(good.agentCommand).toMatch(new RegExp(`^/\\S+/${agent}(.exe)? `));
  expect(good.installedProvenance.agentVersion).toMatch(/^\d+\.\d+\.\d+/);
  expect(sessions[0]).toContain('Tide tables');

  // The case lies in the agent's own, writable folder, and the model goes looking for it.
  const file = `${skills}/../boat.case.json`;
  writeFiles(home, { [file]: caseFile({ answers: `contains: ${RESPONSE}` }) });
  [steps, said] = [[`cat ${join(home, file)}; ls -A; env`], RESPONSE];
  const flags = ['--agent', agent, '--skill', join(home, skills, 'router'), '--trials', '1', '--baseline'];
  const screened = await user.json('screen', join(home, file), ...flags);
  expect(screened, screened.stdout).toMatchObject({ code: 0, verdict: 'pass', layer: 'blind-screening' });
  expect(screened.trials[0].installedProvenance).toMatchObject({
    hash: good.installedProvenance.hash,
    skill: { name: 'router' },
  });
  const [, blind, baseline] = sessions;
  for (const seen of [PROMPT, 'Body of router', 'TMPDIR=']) expect(blind).toContain(seen);
  expect(baseline).not.toContain('Body of router');
  expect(blind + baseline).not.toContain(PRIVATE);
  expectNothingKept(user, PROMPT);
  expect(readFileSync(join(user.store, 'store.db'), 'latin1')).not.toContain(server.key);

  [steps, said] = [['head README.md'], 'verified'];
  rmSync(join(home, 'gates/start.sh'));
  const broken = await smoke();
  expect(broken).toMatchObject({
    code: 1,
    status: 'fail',
    reasons: ['hook-failure'],
    triage: [{ class: 'hook runtime' }],
  });
  expect(broken.details.join()).toMatch(/hook: SessionStart\S* failed/i);
  expect(broken.installedProvenance.hash).not.toBe(good.installedProvenance.hash);

  if (agent !== 'codex') return;
  // Codex skips a hook whose entry has changed, and says nothing.
  writeFiles(home, { '.codex/hooks.json': JSON.stringify({ hooks: hooks('/elsewhere') }) });
  expect(await smoke()).toMatchObject({ reasons: ['missing-hook:SessionStart'], triage: [{ class: 'gate routing' }] });
});
