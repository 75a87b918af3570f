import { mkdirSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { geminiAgent } from '../../src/agents/gemini/gemini.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { Channel } from '../../src/system/machine/channel.ts';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { freshUser } from '../conformance/suite.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { kit } from './kit.ts';

export const KEY = 'made-up-0123456789abcdef';
export const DONE = { claim: { status: 'done', tests: 'all-passed', summary: 'Fixed.' } };

export const skillText = (name, body = `Body of ${name}.`) => `---\nname: ${name}\ndescription: Helps.\n---\n${body}\n`;

/** One run of the real Gemini CLI, for a user whose key is in `~/.gemini/.env`. `agent` overrides its options. */
export async function act(options = {}) {
  const { isolation = 'auto', skill = { 'SKILL.md': skillText('tidy') }, repo = {}, replies = [DONE] } = options;
  freshUser({}, options.home ?? { '.gemini/.env': `GEMINI_API_KEY="${KEY}"\n` });
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden: [], private: [] });
  if (problem) throw new Error(problem);
  const machine = new Machine({ sandbox, tools: findTools(), env: {} }, folderWith(), 'app');
  mkdirSync(machine.workspace);
  writeFiles(machine.workspace, repo);
  const channel = new Channel(machine);
  await channel.open();
  onTestFinished(() => channel.close());

  const { baseUrl, requests } = await kit.startModel(replies, options);
  // A stored key goes only to the server in the user's own settings.
  if (!options.home) vi.stubEnv('GOOGLE_GEMINI_BASE_URL', baseUrl);
  const events = [];
  const agent = await geminiAgent({ model: kit.model, baseUrl, ...options.agent });
  const ending = await agent.act({
    machine,
    channel,
    skill: options.baseline ? undefined : (await importSkills(folderWith(skill))).skills[0],
    task: 'Fix the bug.',
    timeoutMs: 80_000,
    signal: new AbortController().signal,
    redactor: new Redactor(),
    emit: async (event) => void events.push(event),
  });
  return { ending, requests, machine, ofType: (type) => events.filter((event) => event.type === type) };
}
