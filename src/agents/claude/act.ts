import type { Answer, Assignment, Question } from '../agent.ts';
import { readClaim } from '../claim.ts';
import type { Setup } from '../cli/adapter.ts';
import { crash, describeExit, Failures } from '../cli/failures.ts';
import { listSkipReasons } from '../cli/home.ts';
import { type Command, type Exit, emitAll, runCli } from '../cli/run.ts';
import type { Ending, Failure } from '../events.ts';
import { FiredHooks } from '../loading/fired-hooks.ts';
import { actWithLogin, askWithLogin } from '../logins/use.ts';
import { brief } from '../program.ts';
import { bypassProxy } from '../scripted/loopback.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import { encodeMessage, runConversation } from './conversation.ts';
import { configureCompaction, prepareHome, readSession } from './home.ts';
import { Hooks } from './hooks.ts';
import { type Loading, load, loadGuards } from './load.ts';
import { type Access, listUrls } from './login.ts';
import { COMMON_ENV, COMMON_FLAGS, listQuestionFlags, listTrialFlags, NO_SESSION, TRIAL_ENV } from './settings.ts';
import { readTraits, writeMessage } from './skill.ts';
import { describeStored } from './stored-login.ts';
import { Stream } from './stream.ts';

const failures = new Failures({
  agent: 'Claude Code',
  // Matched against the HTTP status and Claude Code's name for the error.
  patterns: { rejected: /^401 |authentication_failed/, serverFailed: /^5\d\d / },
  advice: {
    login: 'Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key.',
    start: `Check that \`claude -p\` works by itself, and update it if it is older than ${TESTED_VERSIONS.claude}.`,
    other: 'Check your network, --model and --base-url, and run again.',
  },
});

export async function act(assignment: Assignment, setup: Setup<Access>): Promise<Ending> {
  const { skill } = assignment;
  // Claude Code would take `/name` for ordinary text, and carry on.
  const reason = skill && listSkipReasons(skill, 'claude').join(' ');
  if (reason) return { failure: failures.explainSkip(skill, reason), stepsComplete: true, skillLoaded: false };
  const fired = new FiredHooks(assignment);
  const loading = skill && load(assignment, setup.launcher, skill, fired);
  const guardFlags = loadGuards(assignment, fired);
  const run = (trial: Assignment): Promise<Ending> => execute(trial, setup, loading, fired, guardFlags);
  return fired.follow(actWithLogin(describeStored(setup), assignment, run));
}

async function execute(
  assignment: Assignment,
  setup: Setup<Access>,
  loading: Loading | undefined,
  fired: FiredHooks,
  guardFlags: readonly string[],
): Promise<Ending> {
  const { machine, skill, redactor, compactAt } = assignment;
  const traits = skill && readTraits(skill);
  const [hooks, stream] = [new Hooks(), new Stream()];
  const flags = [...listTrialFlags(assignment, loading?.event), ...(loading?.flags ?? []), ...guardFlags];
  const command = prepareCommand(assignment, setup, flags, writeMessage(assignment, traits));
  const findDenied = (): string | undefined => stream.denied.find((call) => !fired.asked.has(call));
  const readers = { stream, hooks, wasDenied: () => findDenied() !== undefined };
  const exit = await runConversation(assignment, setup, { ...command, env: { ...TRIAL_ENV, ...command.env } }, readers);
  await emitAll(assignment, hooks.listRefusals(stream));

  const broke = findFailure(exit, stream);
  const said = stream.result?.result ?? '';
  const usage = stream.usage();
  const answered = usage !== undefined;
  const miss = loading?.explainMiss(hooks, stream);
  // A hook may have kept the prompt from the model, and then nothing else was tested.
  const loaded = skill && miss === undefined && answered;
  const reason = (answered && miss) || `It says: ${brief(said)}.`;
  const denied = findDenied();
  const missed = skill && !loaded && !(assignment.unnamed && answered);
  const failure = broke ?? (missed ? failures.explainSkip(skill, reason) : denied ? explainDenial(denied) : undefined);
  return {
    failure,
    claim: failure ? undefined : readClaim(said),
    stepsComplete: hooks.sawAll(stream.ran) && !traits?.runsUnseen && (!skill?.hooks.length || fired.isWatching),
    // A run that failed may not have got as far as loading it.
    skillLoaded: broke && !loaded ? undefined : loaded,
    descriptionWithheld: assignment.unnamed && traits?.forUserOnly,
    model: stream.model,
    // A script's counts are made up.
    usage: assignment.script ? undefined : usage,
    compactions: stream.started ? stream.compactions : undefined,
    recording: compactAt === undefined ? undefined : readSession(machine, stream.sessionId, redactor),
    log: stream.log() + exit.stderr,
  };
}

export function ask(question: Question, setup: Setup<Access>): Promise<Answer> {
  return askWithLogin(describeStored(setup), question, async () => {
    // Only the last part of a message can be a command, and a prompt may well start with a slash.
    const message = [setup.scrub(question.prompt), 'Give your answer as structured output.'];
    const stream = new Stream();
    const command = prepareCommand(question, setup, listQuestionFlags(question.schema), message);
    const failure = findFailure(await runCli(question, setup, command, stream), stream);
    const spent = { model: stream.model, usage: stream.usage() };
    const { structured_output: value, result, terminal_reason: reason } = stream.result ?? {};
    // An answer that keeps missing the schema is for the caller to reject, like any other invalid one.
    if (reason === 'structured_output_retry_exhausted') return { ...spent, text: '' };
    if (failure) return { ...spent, failure };
    return { ...spent, text: value === undefined ? result : JSON.stringify(value) };
  });
}

/** `message` holds the parts of one message from the user. The session is saved only with `compactAt`. */
function prepareCommand(
  { machine, compactAt }: Pick<Assignment, 'machine' | 'compactAt'>,
  { model, endpoint }: Setup<Access>,
  flags: readonly string[],
  message: readonly string[],
): Command {
  const home = prepareHome(machine, endpoint, compactAt === undefined ? {} : configureCompaction(compactAt));
  const session = compactAt === undefined ? [NO_SESSION] : [];
  return {
    args: [...COMMON_FLAGS, ...session, ...flags, ...(model ? [`--model=${model}`] : [])],
    env: { ...COMMON_ENV, ...home, ...bypassProxy(machine, endpoint.baseUrl) },
    stdin: encodeMessage(message),
    urls: listUrls(endpoint),
  };
}

/** Why a run is not a result. Only `is_error` tells: an interrupt exits 0, and an API error is a "success". */
function findFailure(exit: Exit, { result, retried, started, errorKind }: Stream): Failure | undefined {
  if (exit.timedOut) return failures.explainTimeout(exit, retried);
  if (!started) return failures.explainStart(exit.stderr.trim() || describeExit(exit));
  if (!result) return failures.explainExit(exit);
  if (!result.is_error) return undefined;
  const said = brief(result.result ?? result.errors?.join(' ') ?? result.terminal_reason ?? describeExit(exit));
  if (result.stop_reason === 'refusal') return crash(`The model refused to answer (${said}). Try another --model.`);
  const status = `${result.api_error_status} ${errorKind}`;
  return failures.explainError(status, { status, said });
}

function explainDenial(call: string): Failure {
  const message =
    `Claude Code wanted a person's approval for \`${brief(call)}\`, so it did not run. It always asks before ` +
    'changing files such as those in .git and .claude, and where a hook asks. To see what the step does, use the ' +
    'dummy or another agent.';
  return { code: 'tool-denied', message };
}
