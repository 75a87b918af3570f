import type { Env } from '../../system/process.ts';
import type { Endpoint } from './endpoint.ts';
import { KEY_VARIABLE } from './login.ts';

/** A hook that times out lets its call run unobserved, so this must outlast the slowest frame. */
const HOOK_TIMEOUT_MS = 3_600_000;

export interface Choices {
  endpoint: Endpoint;
  /** Run before and after every tool call. */
  hook: string;
  /** The names of skills to hide. */
  hiddenSkills: readonly string[];
}

/** Tries at one model request. The waits start at five seconds and double, and the stock ten tries take minutes. */
export function attemptsAt({ baseUrl }: Endpoint): number {
  return baseUrl ? 2 : 3;
}

/** The text of `settings.json`. Whatever shapes the model's behaviour is left at Gemini CLI's default. */
export function settingsFor({ endpoint, hook, hiddenSkills }: Choices): string {
  const hooks = [{ hooks: [{ type: 'command', command: hook, timeout: HOOK_TIMEOUT_MS }] }];
  return JSON.stringify({
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: attemptsAt(endpoint) },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    // `useExternal` skips a check that would load the repository's `.gemini/.env`, which can name another server.
    security: { auth: { selectedType: endpoint.loginFile ? 'oauth-personal' : 'gemini-api-key', useExternal: true } },
    advanced: { ignoreLocalEnv: true },
    skills: { disabled: hiddenSkills },
    hooks: { BeforeTool: hooks, AfterTool: hooks },
  });
}

/** The variables that are meant for Gemini CLI alone, and not for its commands. */
export function variablesFor({ baseUrl, key, project }: Endpoint): Env {
  return {
    // `--skip-trust` takes effect after the settings were read, so the repository's own stay out. Trust that is
    // there from the start, as in a relaunched process, would let them in.
    GEMINI_CLI_TRUST_WORKSPACE: '',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    // Set even when empty, because no `.env` file can replace a variable that is set.
    GOOGLE_GEMINI_BASE_URL: baseUrl ?? '',
    [KEY_VARIABLE]: key ?? '',
    // This one is used as it is, even when empty.
    CODE_ASSIST_ENDPOINT: 'https://cloudcode-pa.googleapis.com',
    // An expired login must fail, and not wait for a browser.
    NO_BROWSER: 'true',
    ...(project && { GOOGLE_CLOUD_PROJECT: project }),
  };
}
