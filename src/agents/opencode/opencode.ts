import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { openAgent, type Setup } from '../cli/adapter.ts';
import { writeHookCommand } from '../cli/hooks.ts';
import { type Command, type Exit, runCli } from '../cli/run.ts';
import { listSiblingNames } from '../cli/siblings.ts';
import { runTurns } from '../cli/turns.ts';
import type { AgentEvent, Ending, Failure } from '../events.ts';
import { parseObject } from '../json.ts';
import { actWithLogin } from '../logins/use.ts';
import type { Turn } from '../turns.ts';
import { buildConfig, createHome, listInstructions, listVariables, planTidying, RUN, removeData } from './config.ts';
import { type Access, chooseEndpoint, listUrls } from './endpoint.ts';
import { Hooks, type Notice } from './hooks.ts';
import { checkRipgrep, findOpencode, provideRipgrep } from './install.ts';
import { findOpening, type Loading, load } from './load.ts';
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
    playScript: scriptedModel,
    pointAt: (origin) => ({ provider: LOCAL, model: 'scripted', baseUrl: `${origin}/v1` }),
    listSecrets,
    act,
    cleanUp: removeData,
  });

async function act(assignment: Assignment, setup: Setup<Access>): Promise<Ending> {
  const { machine, channel, skill } = assignment;
  const { launcher, endpoint } = setup;
  const ripgrep = provideRipgrep(machine);
  const env = { ...listVariables(endpoint, assignment.askUser !== undefined), PATH: ripgrep.path };
  const loading = load(assignment, launcher);
  const offered = [...(skill?.kind === 'skill' ? [skill.name] : []), ...listSiblingNames(skill)];
  const config = buildConfig(endpoint, offered, ripgrep.real);
  const instructions = listInstructions(assignment);
  createHome(machine, { ...config, instructions }, { notify: writeHookCommand(channel), task: loading.task }, env);
  launcher.mounts.push(...ripgrep.mounts);

  const command = { args: [...RUN, ...(loading.flags ?? [])], env, stdin: loading.stdin, urls: listUrls(endpoint) };
  return actWithLogin(describeStored(setup), assignment, (trial) => execute(trial, setup, command, loading));
}

async function execute(assignment: Assignment, setup: Setup, command: Command, loading: Loading): Promise<Ending> {
  const { machine, skill } = assignment;
  const [hooks, stream] = [new Hooks(skill), new Stream()];
  let tidy = (): void => {};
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
    tidy();
    if (notice.type !== 'prompt') return hooks.read(notice);
    if (ready) return [];
    ready = true;
    skipped = loading.isListed?.(notice.output ?? '') === false;
    // The plugin stays blocked until OpenCode is gone, so no request is paid for.
    if (skipped) await stop();
    return [];
  };
  const run = ({ reply, timeoutMs }: Turn): Promise<Exit> => {
    tidy = planTidying(machine);
    // With `--command`, the reply would be the arguments of a second call of it.
    const args = [...command.args.filter((arg) => !arg.startsWith('--command=')), `--session=${stream.sessionId}`];
    const turn = { ...command, ...(reply !== undefined && { args, stdin: reply }), timeoutMs };
    return runCli(assignment, setup, turn, { read: readLine }, { read: readHook }).finally(tidy);
  };
  const findBreak = (exit: Exit): Failure | undefined =>
    findFailure(exit, stream) ?? (hooks.denied ? explainDenial(hooks.denied) : undefined);
  const exit = await runTurns(assignment, stream, run, findBreak);

  const loaded = skill && (findOpening(skill) ? hooks.skillLoaded : ready && !skipped);
  const explain = (): Failure | undefined => {
    const isUnknown = loading.task && !ready && /command not found/i.test(`${stream.error?.message} ${exit.stderr}`);
    if (skill && (skipped || isUnknown)) return explainSkip(skill);
    if (!ready && !exit.timedOut)
      return explainStart(stream.error?.message ?? (exit.stderr || 'its hooks did not run'));
    return findBreak(exit) ?? (skill && !loaded && !assignment.unnamed ? explainIgnored(skill) : undefined);
  };
  const failure = explain();
  const stepsComplete = hooks.sawAll(stream.completed) && !loading.runsUnseen;
  const leftAlone = skill && !failure && stepsComplete;
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete,
    // A run that failed for another reason may not have got as far as loading it.
    skillLoaded: failure?.code === 'skill-not-loaded' ? false : loaded || (leftAlone ? false : undefined),
    model: stream.model,
    usage: stream.usage(),
    log: stream.log() + exit.stderr,
  };
}
