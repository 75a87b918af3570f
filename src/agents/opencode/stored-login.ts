import type { Install } from '../launcher.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { variablesFor } from './config.ts';
import type { Endpoint } from './endpoint.ts';
import { DATA, listFiles } from './home.ts';
import { PROVIDERS } from './providers.ts';
import { RUN } from './run.ts';

export function describeStored({ program }: Install, endpoint: Endpoint): StoredLogin | undefined {
  const { loginFile, provider = '', model } = endpoint;
  if (!loginFile) return undefined;
  const config = {
    enabled_providers: [provider],
    ...(model && { model: `${provider}/${model}`, provider: { [provider]: { models: { [model]: {} } } } }),
    share: 'disabled',
    permission: { '*': 'deny' },
  };
  return {
    agent: 'OpenCode',
    remedy: 'opencode auth login',
    file: loginFile,
    place: `${DATA}/auth.json`,
    section: provider,
    holdsOthers: true,
    fields: { access: 'access', refresh: 'refresh', expiry: 'expires' },
    // What it calls the refresh token is the one that each request carries.
    reusable: provider.startsWith('github-copilot'),
    refresher: {
      command: [program, ...RUN],
      env: variablesFor({}),
      files: listFiles(config),
      stdin: 'Hello',
      endpoints: PROVIDERS.get(provider)?.endpoints.filter((url) => url.startsWith('https://auth.')) ?? [],
    },
  };
}
