import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { opencodeAgent } from '../../src/agents/opencode/opencode.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { Channel } from '../../src/system/machine/channel.ts';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { repoWith, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { kit } from './kit.ts';

export const DONE = { claim: { status: 'done', tests: 'not-run', summary: 'Done.' } };

/** A PATH with the system's programs, apart from ripgrep. */
export function pathWithoutRipgrep() {
  const folder = folderWith();
  for (const name of readdirSync('/usr/bin'))
    if (name !== 'rg') symlinkSync(join('/usr/bin', name), join(folder, name));
  return folder;
}

/** One run of the real OpenCode against a model on loopback. Call `freshUser` first. */
export async function act(options = {}) {
  const { isolation = 'auto', source = skillWith(), repo = { 'a.txt': 'a\n' }, passed = {} } = options;
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden: [], private: [] });
  if (problem) throw new Error(problem);
  const usual = findTools();
  const tools = options.path ? { path: options.path, expose: [...usual.expose, options.path] } : usual;
  const machine = new Machine({ sandbox, tools, env: passed }, folderWith(), 'app');
  cpSync(repoWith(repo), machine.workspace, { recursive: true });
  const channel = new Channel(machine);
  await channel.open();
  onTestFinished(() => channel.close());

  const { baseUrl, requests } = await kit.startModel(options.replies ?? [DONE], options);
  // A stored key goes only to the server in the user's own settings.
  vi.stubEnv('OPENCODE_CONFIG_CONTENT', JSON.stringify({ provider: { deepseek: { options: { baseURL: baseUrl } } } }));
  const agent = await opencodeAgent({ model: options.model ?? kit.model, baseUrl });
  const events = [];
  const ending = await agent.act({
    machine,
    channel,
    skill: options.baseline ? undefined : (await importSkills(source)).skills[0],
    task: 'Fix the bug.',
    timeoutMs: 80_000,
    signal: new AbortController().signal,
    redactor: new Redactor(),
    emit: async (event) => void events.push(event),
  });
  return { agent, ending, machine, requests, ofType: (type) => events.filter((event) => event.type === type) };
}
