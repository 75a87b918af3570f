import { join } from 'node:path';
import { neededBy, pickEnv } from '../../system/machine/tools.ts';
import type { Install } from '../cli/install.ts';
import { type Installed, promisedIn } from '../installed/installed.ts';
import { readUserJson } from '../user-files.ts';
import { LOGIN_FOLDER_VARIABLE } from './home.ts';
import { configFolder, findUserEndpoint, KEY_VARIABLES, listSecrets, listUrls, statePath } from './login.ts';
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
  const state = statePath();
  const settings = readUserJson<{ hooks?: unknown }>(join(folder, 'settings.json'));
  const endpoint = findUserEndpoint() ?? {};
  const servers = readUserJson<{ mcpServers?: unknown }>(state)?.mcpServers;
  return {
    program,
    args: [...FLAGS, ...(model ? [`--model=${model}`] : [])],
    env: (tmp) => ({ ...pickEnv([...KEY_VARIABLES, 'ANTHROPIC_BASE_URL']), CLAUDE_CODE_TMPDIR: tmp }),
    expose: neededBy(program),
    writable: [folder, state],
    login: describeStored({ install, endpoint }),
    loginFolderVariable: LOGIN_FOLDER_VARIABLE,
    endpoints: listUrls(endpoint),
    secrets: listSecrets(endpoint),
    parts: [
      ...PARTS.map((name) => ({ name, path: join(folder, name) })),
      ...(servers ? [{ name: 'mcpServers', path: state, essence: servers }] : []),
    ],
    promisedHooks: promisedIn(settings?.hooks),
    read: ({ stdout, stderr }) => claudeTrace(`${stdout}\n${stderr}`),
  };
}
