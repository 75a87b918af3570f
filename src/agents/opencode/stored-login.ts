import type { Setup } from '../cli/adapter.ts';
import type { StoredLogin } from '../logins/stored.ts';
import { DATA, listFiles, listVariables, RUN } from './config.ts';
import type { Access } from './endpoint.ts';
import { PROVIDERS } from './providers.ts';

export function describeStored({
  install,
  endpoint,
}: Pick<Setup<Access>, 'install' | 'endpoint'>): StoredLogin | undefined {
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
    homePath: `${DATA}/auth.json`,
    section: provider,
    holdsOthers: true,
    fields: { access: 'access', refresh: 'refresh', expiry: 'expires' },
    // What it calls the refresh token is the one that each request carries.
    reusable: provider.startsWith('github-copilot'),
    refresher: {
      command: [install.program, ...RUN],
      env: listVariables({}),
      files: listFiles(config),
      stdin: 'Hello',
      endpoints: PROVIDERS.get(provider)?.endpoints.filter((url) => url.startsWith('https://auth.')) ?? [],
    },
  };
}
