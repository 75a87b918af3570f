import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { neededBy, pickEnv } from '../../system/machine/tools.ts';
import { type Installed, promisedIn } from '../installed/installed.ts';
import type { Install } from '../launcher.ts';
import { findUserEndpoint, urlsOf } from './endpoint.ts';
import { LOGIN_FOLDER_VARIABLE } from './home.ts';
import { configFolder, KEY_VARIABLES, readJson, secretsOf } from './login.ts';
import { NO_SESSION } from './settings.ts';
import { describeStored } from './stored-login.ts';
import { claudeTrace } from './trace.ts';

const FLAGS = ['-p', '--verbose', '--output-format', 'stream-json', '--include-hook-events', NO_SESSION];

const PARTS = [
  ...['settings.json', 'CLAUDE.md', 'rules', 'skills', 'commands', 'agents', 'hooks', 'output-styles'],
  'plugins/cache',
];

export function installedClaude(install: Install, model: string | undefined): Installed {
  const { program } = install;
  const folder = configFolder();
  const state = resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
  const settings = readJson<{ hooks?: unknown }>(join(folder, 'settings.json'));
  const endpoint = findUserEndpoint() ?? { source: 'no login' };
  const servers = readJson<{ mcpServers?: unknown }>(state)?.mcpServers;
  return {
    program,
    args: [...FLAGS, ...(model ? [`--model=${model}`] : [])],
    env: (tmp) => ({ ...pickEnv([...KEY_VARIABLES, 'ANTHROPIC_BASE_URL']), CLAUDE_CODE_TMPDIR: tmp }),
    expose: neededBy(program),
    writable: [folder, state],
    login: describeStored(install, endpoint),
    loginFolderVariable: LOGIN_FOLDER_VARIABLE,
    endpoints: urlsOf(endpoint),
    secrets: secretsOf(endpoint),
    parts: [
      ...PARTS.map((name) => ({ name, path: join(folder, name) })),
      ...(servers ? [{ name: 'mcpServers', path: state, essence: servers }] : []),
    ],
    promisedHooks: promisedIn(settings?.hooks),
    read: ({ stdout, stderr }) => claudeTrace(`${stdout}\n${stderr}`),
  };
}
