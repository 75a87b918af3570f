import type { Endpoint } from './endpoint.ts';

/** The only variable that carries the model's key, so a key that the user passes on purpose still gets through. */
export const KEY_VARIABLE = 'CODEX_API_KEY';

/** A hook that times out lets its command run unobserved, so this must outlast the slowest frame. */
const HOOK_TIMEOUT_S = 3600;

export interface Settings {
  endpoint: Endpoint;
  /** Run before and after every tool call. */
  hook: string;
  /** The entry files of skills to hide. */
  hiddenSkills: readonly string[];
}

type Value = string | number | boolean | readonly Value[] | { [key: string]: Value };

/** The text of `config.toml`. Whatever shapes the model's behaviour is left at Codex's default. */
export function configFor({ endpoint, hook, hiddenSkills }: Settings): string {
  const hooks = [{ hooks: [{ type: 'command', command: hook, timeout: HOOK_TIMEOUT_S }] }];
  const settings: Record<string, Value> = {
    approval_policy: 'never',
    // Codex's own sandbox makes .git read-only, and keeps some commands out of its records.
    sandbox_mode: 'danger-full-access',
    // A login shell resets PATH.
    allow_login_shell: false,
    cli_auth_credentials_store: 'file',
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: {
      plugins: false,
      // Apps would let a trial act on the accounts that the user has connected to ChatGPT.
      apps: false,
      // A snapshot writes the whole environment to disk.
      shell_snapshot: false,
      unbounded_connection_retries: false,
    },
    shell_environment_policy: { inherit: 'all', ignore_default_excludes: true, exclude: [KEY_VARIABLE] },
    skills: { bundled: { enabled: false }, config: hiddenSkills.map((path) => ({ path, enabled: false })) },
    hooks: { PreToolUse: hooks, PostToolUse: hooks },
    ...providerFor(endpoint),
  };
  return `${assignments(settings).join('\n')}\n`;
}

function providerFor({ baseUrl, key, loginFile }: Endpoint): Record<string, Value> {
  if (!baseUrl) return {};
  const custom = {
    name: 'custom',
    base_url: baseUrl,
    requires_openai_auth: loginFile !== undefined,
    ...(key && { env_key: KEY_VARIABLE }),
    request_max_retries: 1,
    stream_max_retries: 1,
  };
  return { model_provider: 'custom', model_providers: { custom } };
}

function assignments(table: Record<string, Value>): string[] {
  return Object.entries(table).map(([key, value]) => `${key} = ${inline(value)}`);
}

/** JSON's strings, numbers and booleans are TOML's too, except that TOML also escapes DEL. */
function inline(value: Value): string {
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return `{ ${assignments(value as Record<string, Value>).join(', ')} }`;
}
