import { dirname, relative } from 'node:path';
import { realProgram } from '../../system/machine/follow.ts';
import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { openAgent, type Setup } from '../cli/adapter.ts';
import { mountSkill } from '../cli/home.ts';
import { writeHookCommand } from '../cli/hooks.ts';
import { type Install, readManifest } from '../cli/install.ts';
import { type Command, emitAll, runCli } from '../cli/run.ts';
import type { AgentEvent, Ending } from '../events.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { actWithLogin } from '../logins/use.ts';
import { askVersion, findProgram } from '../program.ts';
import { promptOf } from '../prompt.ts';
import { explainSkip, findFailure } from './failures.ts';
import { Hooks } from './hooks.ts';
import { type Access, chooseEndpoint, LOGIN_FILE, listUrls, readTokens } from './login.ts';
import { SCRIPTED_MODEL, scriptedModel } from './scripted-model.ts';
import { countAttempts, createHome, FOLDER, listVariables, removeHome, writeSettings } from './settings.ts';
import { selectSkill } from './skill.ts';
import { Stream } from './stream.ts';

const HEADLESS = ['--output-format=stream-json', '--approval-mode=yolo', '--skip-trust'];

const NEVER_ACTIVATED = 'The model was asked to use it, but never activated it. Run again, or try another --model.';

export const geminiAgent = (options: AgentOptions): Promise<Agent> =>
  openAgent<Access>(options, {
    name: 'gemini',
    baseUrlAdvice: 'Give the address under which the server has /v1beta/models, such as http://localhost:4000.',
    find: findGemini,
    chooseEndpoint,
    playScript: scriptedModel,
    pointAt: (origin) => ({ baseUrl: origin }),
    // Gemini CLI may refresh its copy of the login.
    listSecrets: ({ key = '', loginFile }, machine) =>
      loginFile ? [loginFile, machine.path('home', FOLDER, LOGIN_FILE)].flatMap(readTokens) : [key],
    act,
    cleanUp: removeHome,
  });

async function act(assignment: Assignment, setup: Setup<Access>): Promise<Ending> {
  const { machine, channel, skill, script } = assignment;
  const { install, launcher, endpoint, model = script && SCRIPTED_MODEL } = setup;
  const { hidden, name, rejection } = selectSkill(machine, install, skill);
  if (skill && rejection) return { failure: explainSkip(skill, rejection), skillLoaded: false, stepsComplete: true };

  const env = createHome(machine, writeSettings(endpoint, writeHookCommand(channel), hidden), listVariables(endpoint));
  if (skill) mountSkill(machine, launcher, '.agents/skills', skill);
  // Retries show only in the error output, which is needed as it comes.
  launcher.command.unshift('/bin/sh', '-c', 'exec "$@" 2>&1', 'sh');
  const args = [...HEADLESS, ...(model ? [`--model=${model}`] : [])];
  const command = {
    args,
    env,
    stdin: promptOf(assignment, name && `Use the ${name} skill.`),
    urls: listUrls(endpoint),
  };
  const ending = await actWithLogin(describeStored(setup), assignment, (trial) => execute(trial, setup, command, name));
  if (!skill || assignment.unnamed || ending.skillLoaded !== false) return ending;
  return { ...ending, claim: undefined, failure: explainSkip(skill, NEVER_ACTIVATED) };
}

/** `skillName` is what Gemini CLI calls the skill under test. */
async function execute(assignment: Assignment, setup: Setup, command: Command, skillName?: string): Promise<Ending> {
  const [hooks, stream] = [new Hooks(), new Stream(setup.scrub)];
  const read = (line: string, stop: () => void): AgentEvent[] => {
    const { messages = [], outcome, retryAfter = 0 } = stream.read(line);
    // When it chooses the model itself, it ignores the limit in its settings.
    if (retryAfter >= countAttempts(setup.endpoint)) stop();
    return [...messages, ...(outcome?.status === 'denied' ? hooks.refuse(outcome) : [])];
  };
  const exit = await runCli(assignment, setup, command, { read }, hooks);
  await emitAll(assignment, stream.flush());

  // All that is left there is what the sandbox said.
  if (exit.stderr) stream.read(exit.stderr);
  const failure = findFailure(exit, stream);
  const loaded = skillName !== undefined && hooks.activated.has(skillName.toLowerCase());
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: hooks.cover(stream.outcomes),
    // A run that failed may not have got as far as loading it.
    skillLoaded: loaded || (skillName === undefined || failure ? undefined : false),
    model: stream.model,
    usage: stream.usage,
    log: stream.log(),
  };
}

export async function findGemini(): Promise<Install> {
  const found = findProgram('gemini', 'Install it with `npm install -g @google/gemini-cli`, then run it to log in.');
  const program = realProgram(found);
  const root = dirname(dirname(program));
  // Asking for the version would cost seconds.
  const { name, version } = readManifest(program);
  if (name === '@google/gemini-cli' && relative(root, program) === 'bundle/gemini.js') {
    return { program, bundle: root, node: process.execPath, version };
  }
  return { program: found, version: await askVersion(found, { GEMINI_CLI_NO_RELAUNCH: 'true' }) };
}

function describeStored({ install, endpoint }: Pick<Setup<Access>, 'install' | 'endpoint'>): StoredLogin | undefined {
  if (!endpoint.loginFile) return undefined;
  return {
    agent: 'Gemini CLI',
    remedy: 'gemini',
    file: endpoint.loginFile,
    homePath: `.gemini/${LOGIN_FILE}`,
    fields: { access: 'access_token', refresh: 'refresh_token', expiry: 'expiry_date' },
    // It reads the file only once, so a run that outlasts its token must refresh for itself.
    reusable: true,
    refresher: {
      command: [...(install.node ? [install.node] : []), install.program, '--skip-trust'],
      env: listVariables(endpoint),
      files: { '.gemini/settings.json': writeSettings(endpoint, 'exit 2', []) },
      stdin: 'Hello',
      endpoints: ['https://oauth2.googleapis.com'],
    },
  };
}
