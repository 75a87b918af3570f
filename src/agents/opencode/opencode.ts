import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import type { Ending } from '../events.ts';
import { type Install, launcherFor } from '../launcher.ts';
import { lendToTrial } from '../logins/lend.ts';
import { promptOf } from '../prompt.ts';
import { configFor, variablesFor } from './config.ts';
import { checkBaseUrl, chooseEndpoint, type Endpoint, loginOf, reachOf, serveScript } from './endpoint.ts';
import { OpencodeHome } from './home.ts';
import { findOpencode } from './install.ts';
import { secretsOf } from './login.ts';
import { pluginSource } from './plugin.ts';
import { provideRipgrep, ripgrepProblem } from './ripgrep.ts';
import { execute, HOOK_NOTICE } from './run.ts';
import { describeStored } from './stored-login.ts';

interface Setup {
  install: Install;
  endpoint: Endpoint;
  home: OpencodeHome;
}

/** The OpenCode CLI that is on the user's PATH. */
export async function opencodeAgent(options: AgentOptions): Promise<Agent> {
  checkBaseUrl(options.baseUrl);
  const install = await findOpencode();
  return {
    name: 'opencode',
    version: install.version,
    model: options.model,
    shortcoming: ripgrepProblem(),
    login: () => loginOf(chooseEndpoint(options)),
    async act(assignment) {
      const { machine, script, skill, timeoutMs } = assignment;
      const endpoint = script ? await serveScript(script, skill?.name, timeoutMs) : chooseEndpoint(options);
      const home = new OpencodeHome(machine);
      try {
        return await act(assignment, { install, endpoint, home });
      } finally {
        await endpoint.close?.();
        home.remove();
      }
    },
  };
}

async function act(assignment: Assignment, { install, endpoint, home }: Setup): Promise<Ending> {
  const { machine, channel, skill, redactor } = assignment;
  // Without a login OpenCode would send the repository to a free model of its makers'.
  const login = loginOf(endpoint);
  if ('problem' in login) return { failure: { code: 'not-logged-in', message: login.problem }, stepsComplete: true };
  const learnSecrets = (): void => redactor.learn(secretsOf(endpoint));
  learnSecrets();

  const { program, expose, mounts } = launcherFor(machine, install, 'opencode');
  const ripgrep = provideRipgrep(machine);
  const env = { ...variablesFor(endpoint), PATH: ripgrep.path };
  const usual = machine.environment();
  const restored = Object.fromEntries(Object.keys(env).map((name) => [name, usual[name] ?? null]));
  home.create(
    configFor(machine, { endpoint, skill: skill?.name, canSearch: ripgrep.real }),
    pluginSource(`${channel.command(HOOK_NOTICE)} --stdin`, restored),
  );
  mounts.push(...ripgrep.mounts);
  if (skill) mounts.push(home.addSkill(skill));

  const stdin = promptOf(assignment, skill && `Use the ${skill.name} skill.`);
  const execution = {
    program,
    options: { env, expose, mounts, stdin, network: { endpoints: reachOf(endpoint) } },
    // A hosted model is often busy for a moment. The user's own server rarely recovers by itself.
    maxRetries: endpoint.baseUrl ? 1 : 3,
    onReady: () => home.tidyWorkspace(),
    learnSecrets,
  };
  return lendToTrial(describeStored(install, endpoint), assignment, (lent) => {
    home.noteWorkspace();
    return execute(lent, execution);
  });
}
