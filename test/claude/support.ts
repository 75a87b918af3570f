import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { claudeAgent } from '../../src/agents/claude/claude.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { Relay } from '../../src/system/site/relay.ts';
import { Site } from '../../src/system/site/site.ts';
import { findTools } from '../../src/system/site/tools.ts';
import { freshUser } from '../conformance/suite.ts';
import { git } from '../support/arena.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { kit } from './kit.ts';

export const skillText = (body, fields = '') => `---\ndescription: Helps.\n${fields}\n---\n${body}\n`;

/** Everything for one run of the real Claude Code. `act()` or `ask()` starts it. `skill: null` is a baseline. */
export async function prepare(options = {}) {
  const { isolation = 'auto', skill = { 'SKILL.md': skillText('Be tidy.') }, folder = 'tidy', passed = {} } = options;
  const home = freshUser(options.env, options.home);
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden: [], private: [] });
  if (problem) throw new Error(problem);
  const site = new Site({ sandbox, tools: findTools(), env: passed }, folderWith(), 'app');
  mkdirSync(site.workspace);
  writeFiles(site.workspace, options.repo ?? {});
  git(site.workspace, 'init', '-q');
  const relay = new Relay(site);
  await relay.open();
  onTestFinished(() => relay.close());
  const source = join(folderWith(), folder);
  if (skill) writeFiles(source, skill);

  const { baseUrl, requests } = await kit.startModel(options.replies);
  const events = [];
  const common = { site, timeoutMs: 60_000, signal: new AbortController().signal, redactor: new Redactor() };
  const assignment = {
    ...common,
    relay,
    skill: skill ? (await importSkills(source)).skills[0] : undefined,
    task: 'Fix the bug.',
    emit: async (event) => void events.push(event),
    ...options.assignment,
  };
  const agent = () => {
    // A stored login goes only to the server in the user's own settings.
    vi.stubEnv('ANTHROPIC_BASE_URL', baseUrl);
    return claudeAgent({ model: kit.model, baseUrl });
  };
  return {
    home,
    site,
    baseUrl,
    requests,
    events,
    assignment,
    act: async () => (await agent()).act(assignment),
    ask: async (prompt, schema) => (await agent()).ask({ ...common, prompt, schema }),
    sent: () => JSON.stringify(requests.map(({ body }) => body)),
    outputs: () => events.filter(({ type }) => type === 'step-ended').map(({ output }) => output),
  };
}

export async function trial(options) {
  const prepared = await prepare(options);
  return { ...prepared, ending: await prepared.act() };
}
