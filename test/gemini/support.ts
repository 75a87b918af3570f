import { mkdirSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { geminiAgent } from '../../src/agents/gemini/gemini.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { Relay } from '../../src/system/site/relay.ts';
import { Site } from '../../src/system/site/site.ts';
import { findTools } from '../../src/system/site/tools.ts';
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
  const site = new Site({ sandbox, tools: findTools(), env: {} }, folderWith(), 'app');
  mkdirSync(site.workspace);
  writeFiles(site.workspace, repo);
  const relay = new Relay(site);
  await relay.open();
  onTestFinished(() => relay.close());

  const { baseUrl, requests } = await kit.startModel(replies, options);
  // A stored key goes only to the server in the user's own settings.
  if (!options.home) vi.stubEnv('GOOGLE_GEMINI_BASE_URL', baseUrl);
  const events = [];
  const agent = await geminiAgent({ model: kit.model, baseUrl, ...options.agent });
  const ending = await agent.act({
    site,
    relay,
    skill: options.baseline ? undefined : (await importSkills(folderWith(skill))).skills[0],
    task: 'Fix the bug.',
    timeoutMs: 80_000,
    signal: new AbortController().signal,
    redactor: new Redactor(),
    emit: async (event) => void events.push(event),
  });
  return { ending, requests, site, ofType: (type) => events.filter((event) => event.type === type) };
}
