import type { ExportFlags } from '../../journeys/review/settings.ts';
import type { ArcadeOptions } from '../../server/server.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { type JourneyModelFlags, namesModel, readModelSettings, readSecrets } from './journey.ts';
import { wholeNumber } from './shared.ts';

export interface ArcadeFlags extends JourneyModelFlags, ExportFlags {
  port?: number;
  open: boolean;
  allowLocal?: boolean;
  secret?: string[];
  login?: string;
  publicDemo?: boolean;
  host?: string;
  proxies?: number;
}

export const [portNumber, proxyCount] = [wholeNumber(0, 65_535), wholeNumber(0, 10)];

const usageError = (problem: string, next: string): CrashtestError => new CrashtestError('usage', problem, { next });

function readNumber(name: string, parse: (text: string) => number): number | undefined {
  const text = process.env[name];
  try {
    return text ? parse(text) : undefined;
  } catch (error) {
    throw usageError(`The variable ${name} is invalid.`, messageOf(error));
  }
}

export async function arcadeOptions(flags: ArcadeFlags): Promise<Omit<ArcadeOptions, 'onFailure'> & { open: boolean }> {
  const { port, open, via, baseUrl, computer, allowLocal } = flags;
  const github = (await import('../../journeys/review/settings.ts')).exportSettings(flags, process.env);
  const model = readModelSettings(flags);
  if (!flags.publicDemo) {
    if (flags.host !== undefined || flags.proxies !== undefined) {
      throw usageError('--host and --proxies need --public-demo.', 'Your own Arcade listens only on 127.0.0.1.');
    }
    const login =
      flags.login === undefined ? undefined : (await import('../../journeys/login.ts')).readLogin(flags.login);
    const access = { allowLocal, login, secrets: readSecrets(flags.secret) };
    return { port, open, model: { via, baseUrl, model: model.model }, journeys: { model, access, github } };
  }
  if (namesModel(flags) && !['openai', 'anthropic'].includes(via ?? (computer ? 'openai' : ''))) {
    throw usageError('The public demo starts no agent.', 'Use --via openai or --via anthropic, or name no model.');
  }
  const repos = github.repos.length > 0 ? github.repos : ['example/demo-shop'];
  return {
    port: port ?? readNumber('PORT', portNumber),
    open: false,
    journeys: {
      model: namesModel(flags) ? model : undefined,
      access: {},
      github: { ...github, repos, token: undefined },
    },
    publicDemo: {
      host: flags.host ?? '127.0.0.1',
      proxies: flags.proxies ?? readNumber('CRASHTEST_PROXIES', proxyCount) ?? 0,
    },
  };
}
