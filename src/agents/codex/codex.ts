import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import type { Ending } from '../events.ts';
import { promptFor } from '../prompt.ts';
import { bypassProxy } from '../scripted/proxy.ts';
import { listSkills } from './catalogue.ts';
import { configFor, KEY_VARIABLE } from './config.ts';
import { checkBaseUrl, type Endpoint, openEndpoint } from './endpoint.ts';
import { execute, HOOK_NOTICE } from './exec.ts';
import { type Failure, missingLogin, skippedSkill, startFailure } from './failures.ts';
import { CodexHome } from './home.ts';
import { findCodex, type Install, launcherFor } from './install.ts';
import { secretsOf } from './login.ts';
import { selectSkill, stageForCodex } from './skill.ts';

interface Setup {
  install: Install;
  model: string | undefined;
  endpoint: Endpoint;
  home: CodexHome;
}

const EXEC = ['exec', '--json', '--skip-git-repo-check', '--dangerously-bypass-hook-trust'];

/** The Codex CLI that is on the user's PATH. */
export async function codexAgent({ model, baseUrl }: AgentOptions): Promise<Agent> {
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  const install = await findCodex();
  return {
    name: 'codex',
    version: install.version,
    model,
    async act(assignment) {
      const endpoint = await openEndpoint(baseUrl, assignment.script);
      const home = new CodexHome(assignment.site);
      try {
        return await act(assignment, { install, model, endpoint, home });
      } finally {
        await endpoint.close?.();
        home.remove();
      }
    },
  };
}

async function act(assignment: Assignment, { install, model, endpoint, home }: Setup): Promise<Ending> {
  const { site, relay, skill, signal, redactor } = assignment;
  const { baseUrl, key, loginFile } = endpoint;
  // Without a login Codex would send its requests all the same.
  if (!baseUrl && !key && !loginFile) return notStarted(missingLogin());
  const learnSecrets = (): void => redactor.learn(secretsOf(endpoint));
  learnSecrets();

  const { program, expose, mounts } = launcherFor(site, install);
  if (skill) mounts.push(stageForCodex(site, skill));
  const hook = `${relay.command(HOOK_NOTICE)} --stdin`;
  const createHome = (hiddenSkills: readonly string[]) => ({
    ...home.create(configFor({ endpoint, hook, hiddenSkills })),
    ...(baseUrl && bypassProxy(baseUrl)),
  });

  const catalogue = await listSkills(site, program, { env: createHome([]), expose, mounts, signal });
  if ('problem' in catalogue) return notStarted(startFailure(redactor.text(catalogue.problem)));
  const { hidden, invocation, rejection } = selectSkill(site, skill, catalogue);
  if (skill && rejection) return { ...notStarted(skippedSkill(skill, rejection)), skillLoaded: false };

  // Made anew, because the listing was ended abruptly and may have left its databases half set up.
  const env = { ...createHome(hidden), ...(key && { [KEY_VARIABLE]: key }) };
  if (loginFile) mounts.push(...home.attachLogin(loginFile));
  const stdin = promptFor(assignment.task, invocation, assignment.args);
  const ending = await execute(assignment, {
    program,
    args: [...EXEC, ...(model ? [`--model=${model}`] : []), '--output-schema', home.addClaimSchema(), '-'],
    options: { env, expose, mounts, stdin, network: true },
    codexHome: home.path,
    learnSecrets,
  });
  if (!skill || ending.skillLoaded !== false) return ending;
  return { ...ending, failure: skippedSkill(skill, 'Codex listed it, but did not give it to the model.') };
}

function notStarted(failure: Failure): Ending {
  return { failure, stepsComplete: true };
}
