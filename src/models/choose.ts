import { mkdirSync } from 'node:fs';
import { ADAPTERS } from '../agents/adapters.ts';
import type { AgentOptions, Answer, Question } from '../agents/agent.ts';
import type { FailureCode } from '../agents/events.ts';
import { isRefusal } from '../agents/routing.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError } from '../system/errors.ts';
import { Machine } from '../system/machine/machine.ts';
import { findTools } from '../system/machine/tools.ts';
import { chooseSandbox } from '../system/sandbox/choose.ts';
import { inTemporaryFolder } from '../system/temporary.ts';
import { API_KEYS, apiRoute, isApi } from './api.ts';
import { type ModelErrorCode, modelError, type Route } from './route.ts';

const CODES: Partial<Record<FailureCode, ModelErrorCode>> = {
  'not-logged-in': 'model-not-logged-in',
  'rate-limited': 'model-rate-limited',
  'timed-out': 'model-timed-out',
};

export interface RouteOptions extends AgentOptions {
  /** An agent's name, `openai` or `anthropic`. By default, the first that has a login or key. */
  via?: string | undefined;
}

const APIS = Object.keys(API_KEYS).filter(isApi);

export async function chooseRoute({ via, model, baseUrl }: RouteOptions, redactor: Redactor): Promise<Route> {
  const name = via ?? (await firstAvailable(baseUrl !== undefined));
  if (isApi(name)) return apiRoute(name, { model, baseUrl }, redactor);
  const agent = await ADAPTERS.get(name)?.({ model, baseUrl });
  if (agent?.ask) return agentRoute(name, agent.ask.bind(agent));
  const problem = agent ? `${name} can't be asked a question without its tools.` : `"${name}" is no way to a model.`;
  const others = [...ADAPTERS.keys(), ...APIS].filter((other) => other !== name);
  throw new CrashtestError('bad-via', problem, { next: `Try one of ${others.join(', ')}.` });
}

/** Agents come first, because a subscription is already paid for. */
async function firstAvailable(hasServer: boolean): Promise<string> {
  const problems: string[] = [];
  let refused = false;
  for (const [name, adapter] of ADAPTERS) {
    try {
      // No base URL, with which an agent would do without a login.
      const agent = await adapter({});
      const login = agent.ask && agent.login?.();
      if (login && 'source' in login) return name;
      if (login) problems.push(`${name}: ${login.problem}`);
      if (login && isRefusal(login.problem)) refused = true;
    } catch (error) {
      if (!(error instanceof CrashtestError)) throw error;
      problems.push(`${name}: ${error.message}`);
    }
  }
  const api = APIS.find((name) => process.env[API_KEYS[name]]);
  // The key may be for the server in the set-up that was refused, and not for the vendor.
  if (api && (!refused || hasServer)) return api;
  const ways = [
    ...problems,
    ...APIS.map((name) => `${name}: Set ${API_KEYS[name]}${refused ? `, and pass --via ${name}` : ''}.`),
  ];
  throw new CrashtestError('no-model', 'There is no login or key for a model.', {
    next: ['Set up one of these:', ...ways].join('\n  '),
  });
}

/** Asks through an agent's CLI, each time in a new, empty machine. No tool can run, so a sandbox is not required. */
export async function agentRoute(via: string, ask: (question: Question) => Promise<Answer>): Promise<Route> {
  const { sandbox } = await chooseSandbox('auto', { hidden: [], private: [] });
  const host = { sandbox, tools: findTools(), env: {} };
  return {
    via,
    async send(request) {
      return inTemporaryFolder(async (root) => {
        const machine = new Machine(host, root, 'app');
        mkdirSync(machine.workspace);
        const { failure, text = '', model, usage } = await ask({ ...request, machine });
        if (failure) throw explainError(via, failure.code, request.redactor.text(failure.message));
        return { text, model, usage };
      });
    },
  };
}

/** To a trial, a refusal and a cut-off reply are both crashes, so only the wording tells them apart. */
function explainError(via: string, code: FailureCode, message: string): CrashtestError {
  const known = CODES[code];
  if (known) return modelError(known, `Asking ${via} failed.`, message);
  if (/content_filter|usage polic|refusal|(model|it) (refused|declined)/i.test(message)) {
    return modelError('model-refused', `The model behind ${via} refused to answer.`);
  }
  if (/cut off|output token maximum|max_(output_)?tokens/i.test(message)) {
    return modelError('model-cut-off', `The reply through ${via} was cut off.`);
  }
  return modelError('model-failed', `Asking ${via} failed.`, message);
}
