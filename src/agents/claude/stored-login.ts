import { dirname, join } from 'node:path';
import { realPath } from '../../system/files.ts';
import type { Setup } from '../cli/adapter.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { CONFIG_FOLDER } from './home.ts';
import { LOGIN_FILE } from './login.ts';
import { NO_SESSION, OFFLINE } from './settings.ts';

export function describeStored({ install, endpoint }: Pick<Setup, 'install' | 'endpoint'>): StoredLogin | undefined {
  const { loginFile } = endpoint;
  if (!loginFile) return undefined;
  const folder = dirname(loginFile);
  return {
    agent: 'Claude Code',
    remedy: 'claude auth login',
    file: loginFile,
    homePath: `${CONFIG_FOLDER}/${LOGIN_FILE}`,
    section: 'claudeAiOauth',
    holdsOthers: true,
    fields: { access: 'accessToken', refresh: 'refreshToken', expiry: 'expiresAt' },
    locks: [join(folder, '.oauth_refresh.lock'), `${realPath(folder) ?? folder}.lock`],
    refresher: {
      command: [install.program, '-p', '--tools', '', '--setting-sources', '', '--strict-mcp-config', NO_SESSION],
      env: { ...OFFLINE, CLAUDE_CODE_MAX_RETRIES: '0' },
      // Without a folder of its own, it would look in the user's keychain on macOS.
      folders: { CLAUDE_CONFIG_DIR: CONFIG_FOLDER, CLAUDE_CODE_TMPDIR: 'tmp' },
      stdin: 'Hello',
      endpoints: ['https://platform.claude.com'],
    },
  };
}
