import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { openAgent, type Setup } from '../cli/adapter.ts';
import { mountSkill } from '../cli/home.ts';
import { writeHookCommand } from '../cli/hooks.ts';
import { type Command, runCli } from '../cli/run.ts';
import type { AgentEvent, Ending, Failure } from '../events.ts';
import { parseObject } from '../json.ts';
import { actWithLogin } from '../logins/use.ts';
import { promptOf } from '../prompt.ts';
import { buildConfig, CONFIG, createHome, listVariables, planTidying, RUN, removeData } from './config.ts';
import { type Access, chooseEndpoint, listUrls } from './endpoint.ts';
import { Hooks, isOffered, type Notice } from './hooks.ts';
import { checkRipgrep, findOpencode, provideRipgrep } from './install.ts';
import { listSecrets } from './login.ts';
import { LOCAL } from './providers.ts';
import { scriptedModel } from './scripted-model.ts';
import { describeStored } from './stored-login.ts';
import { explainDenial, explainIgnored, explainSkip, explainStart, findFailure, Stream } from './stream.ts';

const MAX_WAIT_MS = 60_000;

export const opencodeAgent = (options: AgentOptions): Promise<Agent> =>
  openAgent<Access>(options, {
    name: 'opencode',
    shortcoming: checkRipgrep(),
    baseUrlAdvice: 'Give the address under which the server has /chat/completions, such as http://localhost:11434/v1.',
    find: findOpencode,
    chooseEndpoint,
    playScript: (script, { skill, timeoutMs }) => scriptedModel(script, skill?.name, timeoutMs),
    pointAt: (origin) => ({ provider: LOCAL, model: 'scripted', baseUrl: `${origin}/v1` }),
    listSecrets,
    act,
    cleanUp: removeData,
  });

async function act(assignment: Assignment, setup: Setup<Access>): Promise<Ending> {
  const { machine, channel, skill } = assignment;
  const { launcher, endpoint } = setup;
  const ripgrep = provideRipgrep(machine);
  const env = { ...listVariables(endpoint), PATH: ripgrep.path };
  createHome(machine, buildConfig(machine, endpoint, skill?.name, ripgrep.real), writeHookCommand(channel), env);
  launcher.mounts.push(...ripgrep.mounts);
  if (skill) mountSkill(machine, launcher, `${CONFIG}/skills`, skill);

  const stdin = promptOf(assignment, skill && `Use the ${skill.name} skill.`);
  const command = { args: RUN, env, stdin, urls: listUrls(endpoint) };
  return actWithLogin(describeStored(setup), assignment, (trial) => execute(trial, setup, command));
}

async function execute(assignment: Assignment, setup: Setup, command: Command): Promise<Ending> {
  const { machine, skill } = assignment;
  const [hooks, stream] = [new Hooks(skill), new Stream()];
  const tidy = planTidying(machine);
  // A hosted model is often busy for a moment. The user's own server rarely recovers by itself.
  const maxRetries = setup.endpoint.baseUrl ? 1 : 3;
  let [ready, skipped] = [false, false];

  const readLine = (line: string, stop: () => void): AgentEvent[] => {
    const messages = stream.read(line);
    // OpenCode has no setting for either limit.
    if (stream.failedRequests > maxRetries || stream.waitMs > MAX_WAIT_MS) stop();
    return messages;
  };
  const readHook = async (text: string, stop: () => Promise<unknown>): Promise<AgentEvent[]> => {
    const notice = parseObject<Notice>(text) ?? {};
    if (notice.type !== 'prompt') return hooks.read(notice);
    ready = true;
    tidy();
    skipped = skill !== undefined && !isOffered(notice.output ?? '', skill);
    // The plugin stays blocked until OpenCode is gone, so no request is paid for.
    if (skipped) await stop();
    return [];
  };
  const exit = await runCli(assignment, setup, command, { read: readLine }, { read: readHook }).finally(tidy);

  const explain = (): Failure | undefined => {
    if (skill && skipped) return explainSkip(skill);
    if (!ready && !exit.timedOut)
      return explainStart(stream.error?.message ?? (exit.stderr || 'its hooks did not run'));
    const failure = findFailure(exit, stream) ?? (hooks.denied ? explainDenial(hooks.denied) : undefined);
    return failure ?? (skill && !hooks.skillLoaded && !assignment.unnamed ? explainIgnored(skill) : undefined);
  };
  const failure = explain();
  const stepsComplete = hooks.sawAll(stream.completed);
  const leftAlone = skill && !failure && stepsComplete;
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete,
    // A run that failed for another reason may not have got as far as loading it.
    skillLoaded: failure?.code === 'skill-not-loaded' ? false : hooks.skillLoaded || (leftAlone ? false : undefined),
    model: stream.model,
    usage: stream.usage(),
    log: stream.log() + exit.stderr,
  };
}
