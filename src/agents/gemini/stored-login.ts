import type { Setup } from '../cli/adapter.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { type Access, LOGIN_FILE } from './login.ts';
import { listVariables, writeSettings } from './settings.ts';

export function describeStored({
  install,
  endpoint,
}: Pick<Setup<Access>, 'install' | 'endpoint'>): StoredLogin | undefined {
  if (!endpoint.loginFile) return undefined;
  return {
    agent: 'Gemini CLI',
    remedy: 'gemini',
    file: endpoint.loginFile,
    homePath: `.gemini/${LOGIN_FILE}`,
    fields: { access: 'access_token', refresh: 'refresh_token', expiry: 'expiry_date' },
    // It reads the file only once, so a run that outlasts its token must refresh for itself.
    reusable: true,
    refresher: {
      command: [...(install.node ? [install.node] : []), install.program, '--skip-trust'],
      env: listVariables(endpoint),
      files: { '.gemini/settings.json': writeSettings(endpoint, 'exit 2', []) },
      stdin: 'Hello',
      endpoints: ['https://oauth2.googleapis.com'],
    },
  };
}
