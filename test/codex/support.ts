import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { codexAgent } from '../../src/agents/codex/codex.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { importSkills } from '../../src/skills/import.ts';
import { Channel } from '../../src/system/machine/channel.ts';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { startModel } from './model.ts';

export * from './model.ts';

/** The folder to put on PATH to get the real Codex. */
export const codexPath = join(packageRoot(), 'test/agents/node_modules/.bin');

export const skillText = (name, body = `Body of ${name}.`) => `---\nname: ${name}\ndescription: Helps.\n---\n${body}\n`;

const systemPath = process.env.PATH;

/** Makes this process a user with a fresh home that holds `files`, and with no keys or proxies but those in `env`. */
export function freshUser(files = {}, env = {}) {
  const home = folderWith(files);
  for (const name of Object.keys(process.env)) {
    if (/^(OPENAI|CODEX)_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  const path = [codexPath, systemPath].join(delimiter);
  const fresh = { HOME: home, CODEX_HOME: join(home, '.codex'), PATH: path, ...env };
  for (const [name, value] of Object.entries(fresh)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return home;
}

/** Everything for one run of the real Codex. `act()` starts it. With `skill: null` it is a baseline. */
export async function prepare(options = {}) {
  const { isolation = 'auto', skill = { 'SKILL.md': skillText('tidy') }, repo = {}, passed = {} } = options;
  const home = freshUser(options.home, options.env);
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden: [], private: [] });
  if (problem) throw new Error(problem);
  const machine = new Machine({ sandbox, tools: findTools(), env: passed }, folderWith(), 'app');
  mkdirSync(machine.workspace);
  writeFiles(machine.workspace, repo);
  execFileSync('git', ['init', '-q'], { cwd: machine.workspace });
  const channel = new Channel(machine);
  await channel.open();
  onTestFinished(() => channel.close());

  const model = await startModel(options.replies);
  const events = [];
  const frames = [];
  const controller = new AbortController();
  const assignment = {
    machine,
    channel,
    skill: skill ? await importSkill(skill) : undefined,
    task: 'Fix the bug.',
    timeoutMs: 60_000,
    signal: controller.signal,
    redactor: new Redactor(),
    async emit(event) {
      events.push(event);
      if (event.type !== 'step-started' && event.type !== 'step-ended') return;
      frames.push(readdirSync(machine.workspace).filter((name) => name !== '.git'));
    },
    ...options.assignment,
  };
  const act = async (agentOptions = { model: options.model, baseUrl: model.baseUrl }) => {
    // A stored login goes only to the server in the user's own settings.
    if (agentOptions.baseUrl && options.home && !options.env?.OPENAI_API_KEY) {
      writeFiles(home, { '.codex/config.toml': `openai_base_url = "${model.baseUrl}"` });
    }
    return (await codexAgent(agentOptions)).act(assignment);
  };
  const ofType = (type) => events.filter((event) => event.type === type);
  const outputs = () => ofType('step-ended').map((event) => event.output);
  return { ...model, home, machine, assignment, controller, events, frames, ofType, outputs, act };
}

export async function trial(options) {
  const prepared = await prepare(options);
  return { ...prepared, ending: await prepared.act() };
}

async function importSkill(files) {
  const folder = join(folderWith(), 'tidy');
  writeFiles(folder, files);
  return (await importSkills(folder)).skills[0];
}

/** The ids of live processes whose environment holds `marker`. */
export function processesWith(marker) {
  return readdirSync('/proc').filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/environ`, 'utf8').includes(marker);
    } catch {
      return false;
    }
  });
}
