import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { neededBy, pickEnv } from '../../system/machine/tools.ts';
import type { Install } from '../cli/install.ts';
import { type Installed, promisedIn } from '../installed/installed.ts';
import { tryFollowing } from '../routing.ts';
import { readSettings, readUserJson } from '../user-files.ts';
import { findCredentials, listSecrets, listUrls } from './login.ts';
import { userFile } from './provider.ts';
import { describeStored, NO_REFRESH } from './stored-login.ts';
import { codexTrace } from './trace.ts';

interface Config extends Record<string, unknown> {
  model_provider?: string;
  openai_base_url?: string;
  model_providers?: Record<string, { base_url?: string; env_key?: string }>;
}

/** No `--json`, whose events leave out hooks. No `--output-last-message`: stdout gives the same without a file. */
const FLAGS = ['exec', '--ephemeral', '--sandbox', 'read-only', '--skip-git-repo-check'];

const PARTS = ['hooks.json', 'hooks', 'AGENTS.md', 'AGENTS.override.md', 'rules', 'skills', 'plugins/cache'];

/** Codex writes these as it is used: the folders that were trusted, and the tips that were seen. */
const NOTES = ['projects', 'notice', 'tui'];

export function installedCodex(install: Install, model: string | undefined): Installed {
  const { program, bundle } = install;
  const folder = userFile('.');
  const configFile = join(folder, 'config.toml');
  // If it can't be read, Codex will say what is wrong with it.
  const config = tryFollowing(() => readSettings<Config>(configFile, parse)).found;
  const provider = config?.model_providers?.[config.model_provider ?? ''];
  const credentials = findCredentials(false);
  const keys = pickEnv(['CODEX_API_KEY', provider?.env_key ?? 'OPENAI_API_KEY']);
  const essence = config && Object.fromEntries(Object.entries(config).filter(([key]) => !NOTES.includes(key)));
  return {
    program,
    args: [...FLAGS, ...(model ? [`--model=${model}`] : []), '-'],
    // Even an ephemeral session leaves its prompt in Codex's databases.
    env: (tmp) => ({ ...keys, ...(credentials.loginFile && NO_REFRESH), CODEX_SQLITE_HOME: tmp }),
    expose: bundle ? [bundle] : neededBy(program),
    writable: [folder],
    login: describeStored({ install, endpoint: credentials }),
    nests: true,
    endpoints: listUrls({ ...credentials, baseUrl: provider?.base_url ?? config?.openai_base_url }),
    secrets: [...listSecrets(credentials), ...Object.values(keys)],
    parts: [
      { name: 'config.toml', path: configFile, essence },
      ...PARTS.map((name) => ({ name, path: join(folder, name) })),
      { name: '.agents/skills', path: join(homedir(), '.agents', 'skills') },
    ],
    promisedHooks: promisedIn(config?.hooks, readUserJson(join(folder, 'hooks.json'))?.hooks),
    read: ({ stdout, stderr, prompt }) => codexTrace(stderr, { finalMessage: stdout, prompt }),
  };
}
