import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { statOf } from '../../system/files.ts';
import { isTable } from '../json.ts';
import { checkServer, refuseSetup } from '../routing.ts';
import { parseJsonc, parseSettings, readSettings, readUserFile } from '../user-files.ts';
import { PROVIDERS } from './providers.ts';

/** The part of the user's OpenCode settings that decides where a key goes. */
export interface UserConfig {
  model?: string;
  enabled_providers?: string[];
  disabled_providers?: string[];
  provider?: Record<string, Entry>;
}

interface Entry {
  api?: string;
  npm?: string;
  env?: string[];
  options?: { baseURL?: unknown; apiKey?: string; headers?: object; enterpriseUrl?: string };
  models?: Record<string, { provider?: { api?: string } } | null>;
}

/** What the user has changed about one provider. */
export interface Overrides {
  baseUrl?: string | undefined;
  /** The package that speaks the server's protocol. */
  npm?: string | undefined;
  key?: string | undefined;
  variables?: readonly string[] | undefined;
}

const NAMES = ['opencode.json', 'opencode.jsonc'];

export const OTHER_WAY = 'Name a server with --base-url, and put its key, if it needs one, in OPENAI_API_KEY.';

/** The user's own files, in OpenCode's order: a later one wins. */
export function readUserConfig(): UserConfig {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT = '' } = process.env;
  const filesIn = (folder: string, names = NAMES): string[] => names.map((name) => resolve(folder, name));
  const files = [
    ...filesIn(join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'), ['config.json', ...NAMES]),
    ...(OPENCODE_CONFIG ? [resolve(OPENCODE_CONFIG)] : []),
    ...filesIn(join(homedir(), '.opencode')),
    ...(OPENCODE_CONFIG_DIR ? filesIn(OPENCODE_CONFIG_DIR) : []),
  ];
  const layers = [
    ...files.map((file) => fillIn(readSettings(file, parseJsonc), dirname(file))),
    fillIn(parseSettings(OPENCODE_CONFIG_CONTENT, 'OPENCODE_CONFIG_CONTENT', parseJsonc), '.'),
  ];
  return layers.reduce(merge, {}) as UserConfig;
}

export function isEnabled({ enabled_providers: only, disabled_providers: never }: UserConfig, id: string): boolean {
  return (only?.includes(id) ?? true) && !never?.includes(id);
}

export function readOverrides(config: UserConfig, id: string): Overrides {
  const { api, npm, env, options, models } = config.provider?.[id] ?? {};
  const name = `the provider "${id}" in OpenCode's settings`;
  if (!isEnabled(config, id)) throw refuseSetup(`${name} is switched off`, 'Name another with --model provider/model.');
  const baseUrl = findServer(config, id);
  const hasApi = api || Object.values(models ?? {}).some((model) => model?.provider?.api);
  if (hasApi && !options?.baseURL) throw refuseSetup(`${name} names its server in "api"`, 'Put it in options.baseURL.');
  if (npm && !baseUrl) throw refuseSetup(`${name} has "npm" and no options.baseURL`, OTHER_WAY);
  if (options?.enterpriseUrl) throw refuseSetup(`${name} uses options.enterpriseUrl`, OTHER_WAY);
  if (options?.headers && baseUrl) throw refuseSetup(`${name} uses options.headers`, OTHER_WAY);
  return { baseUrl, npm, key: options?.apiKey || undefined, variables: Array.isArray(env) ? env : undefined };
}

/** Undefined for the provider's own server. */
export function findServer(config: UserConfig, id: string): string | undefined {
  const url = config.provider?.[id]?.options?.baseURL;
  if (url) return checkServer(url, `options.baseURL of the provider "${id}" in OpenCode's settings`);
  const variable = PROVIDERS.get(id)?.serverVariable;
  return variable && process.env[variable] ? checkServer(process.env[variable], variable) : undefined;
}

/** Fills in `{env:NAME}` and `{file:PATH}`. */
function fillIn(value: unknown, folder: string): unknown {
  if (typeof value === 'string') {
    return value.replace(/\{(env|file):([^}]+)\}/g, (_, kind: string, name: string) => {
      if (kind === 'env') return process.env[name] ?? '';
      const path = resolve(folder, name.replace(/^~(?=\/)/, homedir));
      if (!statOf(path)) throw refuseSetup(`OpenCode's settings refer to ${path}, which is missing`, 'Correct them.');
      return readUserFile(path).trim();
    });
  }
  if (!isTable(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, fillIn(inner, folder)]));
}

function merge(under: unknown, over: unknown): unknown {
  if (!isTable(under) || !isTable(over)) return over;
  const merged = Object.entries(over).map(([name, value]) => [name, merge(under[name], value)]);
  return { ...under, ...Object.fromEntries(merged) };
}
