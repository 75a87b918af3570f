import type { Machine } from '../../system/machine/machine.ts';
import type { Agent, AgentOptions, Answer, Assignment, Question } from '../agent.ts';
import type { Ending } from '../events.ts';
import type { Installed } from '../installed/installed.ts';
import { checkBaseUrl } from '../routing.ts';
import { type Responder, serveLoopback } from '../scripted/loopback.ts';
import { Steps } from '../scripted/steps.ts';
import { type Install, type Launcher, prepareLauncher } from './install.ts';

/** Where a CLI sends its model requests, and as whom. At most one of `key` and `loginFile` is set. */
export interface Endpoint {
  /** Left out for the vendor's own server. */
  baseUrl?: string | undefined;
  /** Where the credentials were found: a variable's name or a file's path. Left out when there are none. */
  source?: string | undefined;
  key?: string | undefined;
  /** The user's stored login. */
  loginFile?: string | undefined;
}

/** What one run of a CLI is made from. */
export interface Setup<E extends Endpoint = Endpoint> {
  install: Install;
  launcher: Launcher;
  model: string | undefined;
  endpoint: E;
  /** Masks the secrets as they are now. Use it before shortening a text: half of a secret is not recognised. */
  scrub(text: string): string;
}

/** All that is particular to one agent's CLI. */
export interface Cli<E extends Endpoint = Endpoint> extends Pick<Agent, 'name' | 'compacts' | 'shortcoming'> {
  /** The next step for a base URL that is no address. */
  baseUrlAdvice: string;
  find(): Promise<Install>;
  /** Gives a problem when there is no login, or the user's set-up can't be followed. */
  chooseEndpoint(options: AgentOptions): E | { problem: string };
  /** Plays a script in this CLI's protocol. */
  playScript(steps: Steps, assignment: Assignment): Responder;
  /** The endpoint for a scripted model that listens at `origin`. */
  pointAt(origin: string): E;
  /** Read afresh each time, because a token can be refreshed at any moment. */
  listSecrets(endpoint: E, machine: Machine): string[];
  act(assignment: Assignment, setup: Setup<E>): Promise<Ending>;
  ask?(question: Question, setup: Setup<E>): Promise<Answer>;
  installed?(install: Install, model: string | undefined): Promise<Installed>;
  /** Removes what holds reasoning or unscrubbed text, which must not stay in a machine that is kept. */
  cleanUp(machine: Machine): void;
}

/** Finds the CLI on the user's PATH, and makes an agent of it. */
export async function openAgent<E extends Endpoint>(options: AgentOptions, cli: Cli<E>): Promise<Agent> {
  const { name, compacts, shortcoming, ask, installed } = cli;
  const { model, baseUrl } = options;
  checkBaseUrl(baseUrl, cli.baseUrlAdvice);
  const install = await cli.find();

  async function withSetup<T>(
    { machine, redactor }: Assignment | Question,
    endpoint: E | { problem: string },
    use: (setup: Setup<E>) => Promise<T>,
  ): Promise<T | Pick<Ending, 'failure'>> {
    // With no login a CLI may send its requests all the same: OpenCode sends them to a free model of its makers'.
    if ('problem' in endpoint) return { failure: { code: 'not-logged-in', message: endpoint.problem } };
    const learnSecrets = (): void => redactor.learn(cli.listSecrets(endpoint, machine));
    const scrub = (text: string): string => {
      learnSecrets();
      return redactor.text(text);
    };
    try {
      learnSecrets();
      return await use({ install, launcher: prepareLauncher(machine, install, name), model, endpoint, scrub });
    } finally {
      learnSecrets();
      cli.cleanUp(machine);
    }
  }

  return {
    name,
    version: install.version,
    model,
    compacts,
    shortcoming,
    login() {
      const endpoint = cli.chooseEndpoint(options);
      return 'problem' in endpoint ? endpoint : { source: endpoint.source ?? 'no key' };
    },
    async act(given) {
      const steps = given.script && new Steps(given.script);
      const assignment = steps ? passReplies(given, steps) : given;
      const server = steps && (await serveLoopback(cli.playScript(steps, assignment)));
      try {
        const endpoint = server ? { ...cli.pointAt(server.origin), key: server.key } : cli.chooseEndpoint(options);
        const ending = await withSetup(assignment, endpoint, (setup) => cli.act(assignment, setup));
        // A CLI that never started took no step.
        return { stepsComplete: true, ...ending };
      } finally {
        await server?.close();
      }
    },
    ask: ask && (async (question) => withSetup(question, cli.chooseEndpoint(options), (setup) => ask(question, setup))),
    installed: installed && (() => installed(install, model)),
  };
}

/** A scripted model goes past its question only once the user has replied, however often it is asked before that. */
function passReplies({ askUser, ...assignment }: Assignment, steps: Steps): Assignment {
  if (!askUser) return assignment;
  return { ...assignment, askUser: (question) => askUser(question).finally(() => steps.startNextTurn()) };
}
