import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { claudeAgent } from '../../src/agents/claude/claude.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { Channel } from '../../src/system/machine/channel.ts';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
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
  const machine = new Machine({ sandbox, tools: findTools(), env: passed }, folderWith(), 'app');
  mkdirSync(machine.workspace);
  writeFiles(machine.workspace, options.repo ?? {});
  git(machine.workspace, 'init', '-q');
  const channel = new Channel(machine);
  await channel.open();
  onTestFinished(() => channel.close());
  const source = join(folderWith(), folder);
  if (skill) writeFiles(source, skill);

  const { baseUrl, requests } = await kit.startModel(options.replies);
  const events = [];
  const common = { machine, timeoutMs: 60_000, signal: new AbortController().signal, redactor: new Redactor() };
  const assignment = {
    ...common,
    channel,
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
    machine,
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
