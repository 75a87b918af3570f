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
  compactAt?: number | undefined;
}

type Value = string | number | boolean | readonly Value[] | { [key: string]: Value };

const FEATURES = {
  plugins: false,
  // Apps would let a run act on the accounts that the user has connected to ChatGPT.
  apps: false,
  // A snapshot writes the whole environment to disk.
  shell_snapshot: false,
  unbounded_connection_retries: false,
};

/** Without `code_mode_host`, the JavaScript tool is still offered to some models, but fails. */
const TOOL_FEATURES = [
  'code_mode_host',
  'goals',
  'image_generation',
  'model_catalog_lookup',
  'shell_tool',
  'sleep_tool',
  'tool_suggest',
  'unified_exec',
  'view_image',
];

/** The text of `config.toml` for a trial. Whatever shapes the model's behaviour is left at Codex's default. */
export function trialConfig({ endpoint, hook, hiddenSkills, compactAt }: Settings): string {
  return configFor(endpoint, {
    // Codex's own sandbox makes .git read-only, and keeps some commands out of its records.
    sandbox_mode: 'danger-full-access',
    // A login shell resets PATH.
    allow_login_shell: false,
    features: FEATURES,
    shell_environment_policy: { inherit: 'all', ignore_default_excludes: true, exclude: [KEY_VARIABLE] },
    skills: { bundled: { enabled: false }, config: hiddenSkills.map((path) => ({ path, enabled: false })) },
    hooks: { PreToolUse: hooksFor(hook), PostToolUse: hooksFor(hook) },
    ...(compactAt !== undefined && { model_auto_compact_token_limit: compactAt }),
  });
}

/** The text of `config.toml` for a question. No setting removes every tool, so a hook refuses those that remain. */
export function questionConfig(endpoint: Endpoint): string {
  return configFor(endpoint, {
    sandbox_mode: 'read-only',
    // The search runs on the model's server, where no hook sees it.
    web_search: 'disabled',
    agents: { enabled: false },
    tools: { update_plan: { enabled: false }, experimental_request_user_input: { enabled: false } },
    features: { ...FEATURES, ...Object.fromEntries(TOOL_FEATURES.map((name) => [name, false])) },
    hooks: { PreToolUse: hooksFor('echo "There are no tools here. Answer directly." >&2; exit 2') },
    skills: { include_instructions: false, bundled: { enabled: false } },
    // The temporary folder may lie inside a repository, with its own skills and AGENTS.md.
    project_root_markers: [],
    include_environment_context: false,
    include_permissions_instructions: false,
  });
}

function configFor(endpoint: Endpoint, own: Record<string, Value>): string {
  const settings = {
    approval_policy: 'never',
    cli_auth_credentials_store: 'file',
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    ...own,
    ...providerFor(endpoint),
  };
  return `${assignments(settings).join('\n')}\n`;
}

function hooksFor(command: string): Value {
  return [{ hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_S }] }];
}

function providerFor({ baseUrl, query, key, loginFile }: Endpoint): Record<string, Value> {
  if (!baseUrl) return {};
  const custom = {
    name: 'custom',
    base_url: baseUrl,
    ...(query && { query_params: query }),
    requires_openai_auth: loginFile !== undefined,
    ...(key && { env_key: KEY_VARIABLE }),
    request_max_retries: 1,
    stream_max_retries: 1,
  };
  return { model_provider: 'custom', model_providers: { custom } };
}

function assignments(table: Record<string, Value>): string[] {
  return Object.entries(table).map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : inline(key)} = ${inline(value)}`);
}

/** JSON's strings, numbers and booleans are TOML's too, except that TOML also escapes DEL. */
function inline(value: Value): string {
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return `{ ${assignments(value as Record<string, Value>).join(', ')} }`;
}
