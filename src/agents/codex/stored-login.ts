import type { Env } from '../../system/process.ts';
import type { Setup } from '../cli/adapter.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { writeRequests } from './catalogue.ts';
import { writeQuestionConfig } from './config.ts';

/** No server has this address, so Codex sends nothing. Its error quotes it, and so reads as a rejected login. */
export const NO_REFRESH: Env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: 'withheld:refresh token' };

export function describeStored({ install, endpoint }: Pick<Setup, 'install' | 'endpoint'>): StoredLogin | undefined {
  const { loginFile } = endpoint;
  if (!loginFile) return undefined;
  return {
    agent: 'Codex',
    remedy: 'codex login',
    file: loginFile,
    homePath: '.codex/auth.json',
    section: 'tokens',
    fields: { access: 'access_token', refresh: 'refresh_token' },
    refresher: {
      command: [install.program, 'app-server'],
      env: {},
      files: { '.codex/config.toml': writeQuestionConfig({}) },
      stdin: writeRequests('getAuthStatus', {}),
      until: '"id":2,',
      endpoints: ['https://auth.openai.com'],
    },
  };
}
