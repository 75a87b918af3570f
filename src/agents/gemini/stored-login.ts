import type { StoredLogin } from '../logins/stored.ts';
import type { Endpoint } from './endpoint.ts';
import type { Install } from './install.ts';
import { LOGIN_FILE } from './login.ts';
import { settingsFor, variablesFor } from './settings.ts';

export function describeStored({ program, root }: Install, endpoint: Endpoint): StoredLogin | undefined {
  if (!endpoint.loginFile) return undefined;
  return {
    agent: 'Gemini CLI',
    remedy: 'gemini',
    file: endpoint.loginFile,
    place: `.gemini/${LOGIN_FILE}`,
    fields: { access: 'access_token', refresh: 'refresh_token', expiry: 'expiry_date' },
    // It reads the file only once, so a run that outlasts its token must refresh for itself.
    reusable: true,
    refresher: {
      command: [...(root ? [process.execPath] : []), program, '--skip-trust'],
      env: variablesFor(endpoint),
      files: { '.gemini/settings.json': settingsFor({ endpoint, hook: 'exit 2', hiddenSkills: [] }) },
      stdin: 'Hello',
      endpoints: ['https://oauth2.googleapis.com'],
    },
  };
}
