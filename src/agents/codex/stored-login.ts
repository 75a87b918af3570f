import type { Env } from '../../system/process.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { writeRequests } from './catalogue.ts';
import { questionConfig } from './config.ts';
import type { Install } from './install.ts';
import type { Credentials } from './login.ts';

/** No server has this address, so Codex sends nothing. Its error quotes it, and so reads as a rejected login. */
export const NO_REFRESH: Env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: 'withheld:refresh token' };

export function describeStored({ program }: Install, { loginFile }: Credentials): StoredLogin | undefined {
  if (!loginFile) return undefined;
  return {
    agent: 'Codex',
    remedy: 'codex login',
    file: loginFile,
    place: '.codex/auth.json',
    section: 'tokens',
    fields: { access: 'access_token', refresh: 'refresh_token' },
    refresher: {
      command: [program, 'app-server'],
      env: {},
      files: { '.codex/config.toml': questionConfig({}) },
      stdin: writeRequests('getAuthStatus', {}),
      until: '"id":2,',
      endpoints: ['https://auth.openai.com'],
    },
  };
}
