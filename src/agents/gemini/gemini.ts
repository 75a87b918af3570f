import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import type { Ending } from '../events.ts';
import { lendToTrial } from '../logins/lend.ts';
import { promptOf } from '../prompt.ts';
import { checkBaseUrl, credentialsFor, type Endpoint, openEndpoint, urlsOf } from './endpoint.ts';
import { execute, HOOK_NOTICE } from './exec.ts';
import { skippedSkill } from './failures.ts';
import { GeminiHome } from './home.ts';
import { findGemini, type Install, launcherFor } from './install.ts';
import { loginProblem, tokensIn } from './login.ts';
import { SCRIPTED_MODEL } from './scripted-model.ts';
import { attemptsAt, settingsFor, variablesFor } from './settings.ts';
import { selectSkill, stageForGemini } from './skill.ts';
import { describeStored } from './stored-login.ts';

interface Setup {
  install: Install;
  model: string | undefined;
  endpoint: Endpoint;
  home: GeminiHome;
}

const HEADLESS = ['--output-format=stream-json', '--approval-mode=yolo', '--skip-trust'];

const NEVER_ACTIVATED = 'The model was asked to use it, but never activated it. Run again, or try another --model.';

/** The Gemini CLI that is on the user's PATH. */
export async function geminiAgent({ model, baseUrl }: AgentOptions): Promise<Agent> {
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  const install = await findGemini();
  return {
    name: 'gemini',
    version: install.version,
    model,
    login() {
      const source = credentialsFor(baseUrl)?.source;
      return source ? { source } : { problem: loginProblem() };
    },
    async act(assignment) {
      const { script, machine } = assignment;
      const endpoint = await openEndpoint(baseUrl, script);
      if (!endpoint) return { failure: { code: 'not-logged-in', message: loginProblem() }, stepsComplete: true };
      const home = new GeminiHome(machine);
      try {
        return await act(assignment, { install, model: model ?? (script && SCRIPTED_MODEL), endpoint, home });
      } finally {
        await endpoint.close?.();
        home.remove();
      }
    },
  };
}

async function act(assignment: Assignment, { install, model, endpoint, home }: Setup): Promise<Ending> {
  const { machine, channel, skill, redactor } = assignment;
  const { key, loginFile } = endpoint;
  const learnSecrets = (): void => {
    redactor.learn(loginFile ? [loginFile, home.loginFile].flatMap(tokensIn) : [key ?? '']);
  };
  learnSecrets();

  const { hidden, name, rejection } = selectSkill(machine, install, skill);
  if (skill && rejection) return { failure: skippedSkill(skill, rejection), skillLoaded: false, stepsComplete: true };

  const { command, expose, mounts } = launcherFor(machine, install);
  const hook = `${channel.command(HOOK_NOTICE)} --stdin`;
  const env = home.create(settingsFor({ endpoint, hook, hiddenSkills: hidden }), variablesFor(endpoint));
  if (skill) mounts.push(stageForGemini(machine, skill));
  const stdin = promptOf(assignment, name && `Use the ${name} skill.`);
  const execution = {
    command: [...command, ...HEADLESS, ...(model ? [`--model=${model}`] : [])],
    options: { env, expose, mounts, stdin, network: { endpoints: urlsOf(endpoint) } },
    skillName: name,
    attempts: attemptsAt(endpoint),
    learnSecrets,
  };
  const ending = await lendToTrial(describeStored(install, endpoint), assignment, (lent) => execute(lent, execution));
  if (!skill || assignment.unnamed || ending.skillLoaded !== false) return ending;
  return { ...ending, claim: undefined, failure: skippedSkill(skill, NEVER_ACTIVATED) };
}
