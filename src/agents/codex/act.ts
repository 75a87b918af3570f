import type { Machine } from '../../system/machine/machine.ts';
import type { Answer, Assignment, Question } from '../agent.ts';
import { CLAIM_SCHEMA, readClaim } from '../claim.ts';
import type { Setup } from '../cli/adapter.ts';
import { describeExit, Failures } from '../cli/failures.ts';
import { mountSkill, putInHome } from '../cli/home.ts';
import { writeHookCommand } from '../cli/hooks.ts';
import { type Command, type Exit, emitAll, runCli } from '../cli/run.ts';
import { runTurns } from '../cli/turns.ts';
import type { Ending, Failure } from '../events.ts';
import { FiredHooks } from '../loading/fired-hooks.ts';
import { actWithLogin, askWithLogin } from '../logins/use.ts';
import { promptOf } from '../prompt.ts';
import { readRecording } from '../recording.ts';
import { bypassProxy } from '../scripted/loopback.ts';
import { quotes } from '../skill-reading.ts';
import type { Turn } from '../turns.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import { listSkills, SKILLS, selectSkill } from './catalogue.ts';
import { KEY_VARIABLE, writeQuestionConfig, writeTrialConfig } from './config.ts';
import { createHome, FOLDER } from './home.ts';
import { Hooks } from './hooks.ts';
import { load, type MissFinder, withholdsProjectFile } from './load.ts';
import { type Access, listUrls } from './login.ts';
import { countUsage, readRollout, reconcile } from './rollout.ts';
import { describeStored, NO_REFRESH } from './stored-login.ts';
import { Stream } from './stream.ts';

const failures = new Failures({
  agent: 'Codex',
  // Its stream has no error codes, so its wording is all there is.
  patterns: {
    rejected: /status:? 401|refresh token|(log|sign) in again/i,
    unreachable: /error sending request|connection (failed|refused)|waiting for network/i,
    cutOff: /stream (disconnected|closed)/i,
    serverFailed: /status:? 5\d\d/i,
  },
  advice: {
    login: 'Run `codex login`, or set CODEX_API_KEY to a valid key.',
    start: `Check that \`codex exec\` works by itself, and update it if it is older than ${TESTED_VERSIONS.codex}.`,
    other: 'Check --model and --base-url, and that `codex exec` works by itself.',
  },
});

const EXEC = ['exec', '--json', '--skip-git-repo-check', '--dangerously-bypass-hook-trust'];

/** The last argument, in place of a message. */
const STDIN = '-';

/** One trial: checks that Codex would load the skill, hides every other, and lets it work. */
export async function act(assignment: Assignment, setup: Setup<Access>): Promise<Ending> {
  const { machine, channel, compactAt } = assignment;
  const { launcher, endpoint } = setup;
  const skill = assignment.skill?.kind === 'skill' ? assignment.skill : undefined;
  if (skill) mountSkill(machine, launcher, SKILLS, skill);
  const hook = writeHookCommand(channel);

  const catalogue = await listSkills(assignment, setup, createHome(machine, writeTrialConfig(endpoint, hook, [])));
  if ('problem' in catalogue) return { failure: explainStart(catalogue.problem), stepsComplete: true };
  const { hidden, invocation, rejection } = selectSkill(machine, skill, catalogue);
  if (skill && rejection) {
    return { failure: failures.explainSkip(skill, rejection), stepsComplete: true, skillLoaded: false };
  }

  // This makes the home anew: the listing was ended abruptly, and may have left its databases half set up.
  const config = writeTrialConfig(endpoint, hook, hidden, {
    compactAt,
    withoutProjectFile: withholdsProjectFile(assignment),
  });
  const schema = assignment.noClaim ? undefined : CLAIM_SCHEMA;
  const delegation =
    assignment.skill?.kind === 'subagent'
      ? `Spawn the ${assignment.skill.name} sub-agent for this task, and wait for it.`
      : undefined;
  const command = prepareCommand(machine, setup, config, promptOf(assignment, invocation ?? delegation), schema);
  const fired = new FiredHooks(assignment);
  const explainMiss = load(assignment, fired);
  const run = (trial: Assignment): Promise<Ending> => execute(trial, setup, command, explainMiss);
  return fired.follow(actWithLogin(describeStored(setup), assignment, run));
}

async function execute(
  assignment: Assignment,
  setup: Setup,
  command: Command,
  explainMiss: MissFinder,
): Promise<Ending> {
  const { machine, redactor, skill, unnamed } = assignment;
  const [hooks, stream] = [new Hooks(), new Stream()];
  const run = ({ reply, timeoutMs }: Turn): Promise<Exit> => {
    const args = [...command.args.slice(0, -1), 'resume', `${stream.threadId}`, STDIN];
    const resumed = reply === undefined ? {} : { args, stdin: reply };
    return runCli(assignment, setup, { ...command, ...resumed, timeoutMs }, stream, hooks);
  };
  const exit = await runTurns(assignment, stream, run, (each) => findFailure(each, stream));
  const rollout = readRollout(machine.path('home', FOLDER), stream.threadId);
  const { results, complete } = reconcile(hooks, stream, rollout, exit.stderr);
  await emitAll(assignment, results);

  const broke = findFailure(exit, stream);
  // Left to itself, Codex loads a skill by reading its file, which a step that went unseen may have done.
  const conclusive = rollout.whole && !broke && (complete || !unnamed);
  const miss = explainMiss(rollout);
  const failure = skill && miss && conclusive && !unnamed ? failures.explainSkip(skill, miss) : broke;
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: complete,
    // A run that failed may not have got as far as loading it.
    skillLoaded: skill && (!miss || (conclusive ? false : undefined)),
    descriptionWithheld: skill && unnamed && conclusive ? !quotes(rollout.skillList, skill.description) : undefined,
    model: rollout.model,
    // A script's counts are made up.
    usage: assignment.script ? undefined : countUsage(rollout, stream.usage),
    compactions: rollout.file === undefined ? undefined : rollout.compactions,
    recording: assignment.compactAt === undefined ? undefined : readRecording(rollout.file, redactor),
    log: stream.log() + exit.stderr,
  };
}

/** One question, in a turn where no tool can run. */
export function ask(question: Question, setup: Setup<Access>): Promise<Answer> {
  const { machine, prompt, schema } = question;
  const command = prepareCommand(machine, setup, writeQuestionConfig(setup.endpoint), setup.scrub(prompt), schema);
  return askWithLogin(describeStored(setup), question, async () => {
    const stream = new Stream();
    const failure = findFailure(await runCli(question, setup, command, stream), stream);
    const rollout = readRollout(machine.path('home', FOLDER), stream.threadId);
    const text = failure ? undefined : stream.lastMessage;
    return { failure, text, model: rollout.model, usage: countUsage(rollout, stream.usage) };
  });
}

/** Starts Codex's home afresh, and gives the `codex exec` for one turn. Without a schema, the answer is free text. */
function prepareCommand(machine: Machine, setup: Setup, config: string, stdin: string, schema?: object): Command {
  const { model, endpoint } = setup;
  const env = {
    ...createHome(machine, config),
    ...(endpoint.loginFile && NO_REFRESH),
    ...(endpoint.key && { [KEY_VARIABLE]: endpoint.key }),
    ...bypassProxy(machine, endpoint.baseUrl),
  };
  const format = schema && putInHome(machine, `${FOLDER}/output-schema.json`, JSON.stringify(schema));
  const args = [...EXEC, ...(model ? [`--model=${model}`] : []), ...(format ? ['--output-schema', format] : []), STDIN];
  return { args, env, stdin, urls: listUrls(endpoint) };
}

/** Why a run is not a result, or undefined when it is one. */
function findFailure(exit: Exit, { lastError: said, completed, started }: Stream): Failure | undefined {
  if (exit.timedOut) return failures.explainTimeout(exit, said);
  if (completed) return undefined;
  if (!started) return explainStart(exit.stderr.trim() || describeExit(exit));
  // Any other exit is a crash, and the last error may be a retry that it had long got over.
  return said && exit.exitCode === 1 ? failures.explainError(said, { said }) : failures.explainExit(exit);
}

function explainStart(said: string): Failure {
  const lines = said.split('\n').filter((line) => !/^warning:/i.test(line));
  return failures.explainStart(said, lines.join(' ') || said);
}
