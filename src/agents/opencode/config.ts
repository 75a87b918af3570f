import { join } from 'node:path';
import { putFile, realPath, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { readProgram } from '../../system/programs.ts';
import type { Assignment } from '../agent.ts';
import { putInHome } from '../cli/home.ts';
import { isWithheld } from '../loading/entry.ts';
import type { Access } from './endpoint.ts';
import { LOCAL, PROVIDERS } from './providers.ts';

export const CONFIG = '.config/opencode';
export const DATA = '.local/share/opencode';

/** OpenCode writes the project's id here as it starts, and no setting stops it. */
const PROJECT_ID = '.git/opencode';

/** The only variable that carries the model's key, so a key that the user passes on purpose still gets through. */
const KEY_VARIABLE = 'OPENCODE_MODEL_KEY';

const SWITCHED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'EXTERNAL_SKILLS',
  // The repository's settings could name another server. Our plugin stops the plugins that this lets through.
  'PROJECT_CONFIG',
  // The fuzzy finder indexes the workspace for the terminal interface only.
  'FFF',
];

/** OpenCode reads the first of these that the repository has. */
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

/** With a title given, OpenCode does not spend a request on making one up. */
export const RUN = ['run', '--format', 'json', '--auto', '--title', 'Task'];

/**
 * The contents of `opencode.json`. Whatever shapes the model's behaviour is left at OpenCode's default.
 * `skills` names the only ones to offer, and `canSearch` says that there is a ripgrep for the glob and grep tools.
 */
export function buildConfig(endpoint: Access, skills: readonly string[], canSearch: boolean): object {
  const { provider = '', model } = endpoint;
  return {
    model: model && `${provider}/${model}`,
    enabled_providers: [provider],
    provider: buildProvider(endpoint),
    share: 'disabled',
    snapshot: false,
    lsp: false,
    formatter: false,
    permission: {
      // The last rule that matches wins.
      skill: { '**': 'deny', ...Object.fromEntries(skills.map((name) => [name, 'allow'])) },
      ...(!canSearch && { glob: 'deny', grep: 'deny' }),
    },
  };
}

/** The `instructions` of `opencode.json`. Switching the repository's settings off drops its own. */
export function listInstructions(assignment: Assignment): string[] {
  const { machine } = assignment;
  const name = INSTRUCTIONS.find((each) => realPath(join(machine.workspace, each)));
  return name && !isWithheld(assignment, name) ? [machine.seen(join(machine.workspace, name))] : [];
}

/** Variables for OpenCode's own process. */
export function listVariables({ key }: Access, savesSession = false): Env {
  return {
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: '1',
    // The session holds the model's reasoning. One that is saved, for a later turn, goes with `removeData`.
    ...(!savesSession && { OPENCODE_DB: ':memory:' }),
    ...(key && { [KEY_VARIABLE]: key }),
  };
}

function buildProvider({ provider = '', model, baseUrl, npm, key }: Access): object {
  const local = provider === LOCAL && baseUrl !== undefined;
  // Naming a provider here would make OpenCode use it even without a login.
  if (!baseUrl && !key && !PROVIDERS.has(provider)) return {};
  return {
    [provider]: {
      npm: npm ?? (local ? '@ai-sdk/openai-compatible' : undefined),
      options: { baseURL: baseUrl, apiKey: key && `{env:${KEY_VARIABLE}}` },
      // A model may be newer than the list that is built into OpenCode.
      models: model && { [model]: {} },
    },
  };
}

/** What a fresh home needs, by path. */
export function listFiles(config: object): Record<string, string> {
  // Unless its plugin library seems to be installed, OpenCode downloads it.
  const packages = { '': { dependencies: { '@opencode-ai/plugin': '*' } } };
  return {
    [`${CONFIG}/opencode.json`]: JSON.stringify(config),
    [`${CONFIG}/package-lock.json`]: JSON.stringify({ packages }),
    [`${CONFIG}/node_modules/.keep`]: '',
  };
}

/** Writes OpenCode's settings and our plugin, which sends notices through `notify` and keeps `own` from commands. */
export function createHome(
  machine: Machine,
  config: object,
  plugin: { notify: string; task?: string | undefined },
  own: Env,
): void {
  for (const [path, text] of Object.entries(listFiles(config))) putInHome(machine, path, text);
  const usual = machine.environment();
  const restored = Object.fromEntries(Object.keys(own).map((name) => [name, usual[name] ?? null]));
  putInHome(machine, `${CONFIG}/plugins/hooks.json`, JSON.stringify({ ...plugin, restored }));
  putInHome(machine, `${CONFIG}/plugins/hooks.js`, readProgram('opencode-hooks.js'));
}

/** Call it before each start. What it gives removes the project's id, once, unless that was there before. */
export function planTidying({ workspace }: Machine): () => void {
  let stray = !statOf(join(workspace, PROJECT_ID));
  return () => {
    if (stray) putFile(workspace, PROJECT_ID, null);
    stray = false;
  };
}

/** Logs and saved tool output are not scrubbed. */
export function removeData(machine: Machine): void {
  putInHome(machine, DATA, null);
}
