import { dirname, relative } from 'node:path';
import { realProgram } from '../../system/machine/follow.ts';
import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { openAgent, type Setup } from '../cli/adapter.ts';
import { putInHome } from '../cli/home.ts';
import { writeHookCommand } from '../cli/hooks.ts';
import { type Install, readManifest } from '../cli/install.ts';
import { type Command, type Exit, emitAll, runCli } from '../cli/run.ts';
import { runTurns } from '../cli/turns.ts';
import type { AgentEvent, Ending } from '../events.ts';
import { FiredHooks } from '../loading/fired-hooks.ts';
import { joinEvents } from '../loading/guards.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { actWithLogin } from '../logins/use.ts';
import { askVersion, findProgram } from '../program.ts';
import type { Turn } from '../turns.ts';
import { explainSkip, findFailure } from './failures.ts';
import { Hooks } from './hooks.ts';
import { blankProjectFile, type Loading, listResumeFlags, load, withholdsProjectFile } from './load.ts';
import { type Access, chooseEndpoint, LOGIN_FILE, listUrls, readTokens } from './login.ts';
import { SCRIPTED_MODEL, scriptedModel } from './scripted-model.ts';
import { countAttempts, createHome, FOLDER, listVariables, removeHome, writeSettings } from './settings.ts';
import { selectSkill } from './skill.ts';
import { Stream } from './stream.ts';

const HEADLESS = ['--output-format=stream-json', '--approval-mode=yolo', '--skip-trust'];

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
  const { hidden, name, rejection } = selectSkill(machine, install, skill?.kind === 'skill' ? skill : undefined);
  if (skill && rejection) return { failure: explainSkip(skill, rejection), skillLoaded: false, stepsComplete: true };

  const env = createHome(machine, listVariables(endpoint));
  const fired = new FiredHooks(assignment, 1);
  const loading = load(assignment, launcher, fired, name);
  const watchesRequests = loading.readsRequests || withholdsProjectFile(assignment);
  const settings = writeSettings(endpoint, writeHookCommand(channel), hidden, {
    watchesRequests,
    hooks: joinEvents(loading.hooks, ...fired.watchGuards().map(({ events }) => events)),
  });
  putInHome(machine, `${FOLDER}/settings.json`, settings);
  // Retries show only in the error output, which is needed as it comes.
  launcher.command.unshift('/bin/sh', '-c', 'exec "$@" 2>&1', 'sh');
  const args = [...HEADLESS, ...(loading.flags ?? []), ...(model ? [`--model=${model}`] : [])];
  const command = { args, env, stdin: loading.stdin, urls: listUrls(endpoint) };
  const run = (trial: Assignment): Promise<Ending> => execute(trial, setup, command, loading);
  return fired.follow(actWithLogin(describeStored(setup), assignment, run));
}

async function execute(assignment: Assignment, setup: Setup, command: Command, loading: Loading): Promise<Ending> {
  const { skill, unnamed } = assignment;
  const [hooks, stream] = [new Hooks(), new Stream(setup.scrub)];
  const read = (line: string, stop: () => void): AgentEvent[] => {
    const { messages = [], outcome, retryAfter = 0 } = stream.read(line);
    // When it chooses the model itself, it ignores the limit in its settings.
    if (retryAfter >= countAttempts(setup.endpoint)) stop();
    return [...messages, ...(outcome?.status === 'denied' ? hooks.refuse(outcome) : [])];
  };
  const run = async ({ reply, timeoutMs }: Turn): Promise<Exit> => {
    const restore = blankProjectFile(assignment);
    const readHook = (notice: string): AgentEvent[] => {
      restore();
      return hooks.read(notice);
    };
    const args = [...command.args, ...listResumeFlags(assignment, hooks, stream.sessionId)];
    const turn = { ...command, ...(reply !== undefined && { args, stdin: reply }), timeoutMs };
    const exit = await runCli(assignment, setup, turn, { read }, { read: readHook }).finally(restore);
    await emitAll(assignment, stream.flush());
    // All that is left there is what the sandbox said.
    if (exit.stderr) stream.read(exit.stderr);
    return exit;
  };
  const exit = await runTurns(assignment, stream, run, (each) => findFailure(each, stream));

  const broke = findFailure(exit, stream);
  const miss = loading.explainMiss(hooks);
  const failure = broke ?? (skill && miss && !unnamed ? explainSkip(skill, miss) : undefined);
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: hooks.cover(stream.outcomes) && !loading.runsUnseen,
    // A run that failed may not have got as far as loading it.
    skillLoaded: skill && (!miss || (broke ? undefined : false)),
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
