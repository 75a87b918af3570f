import type { Env } from '../../system/process.ts';
import { configureHooks, HOOK_TIMEOUT_S } from '../cli/hooks.ts';
import { type Access, KEY_VARIABLE } from './login.ts';

/** Tries at one model request. The waits start at five seconds and double, and the stock ten tries take minutes. */
export function countAttempts({ baseUrl }: Access): number {
  return baseUrl ? 2 : 3;
}

/** The text of `settings.json`. Whatever shapes the model's behaviour is left at Gemini CLI's default. */
export function writeSettings(endpoint: Access, hook: string, hiddenSkills: readonly string[]): string {
  return JSON.stringify({
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: countAttempts(endpoint) },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    // `useExternal` skips a check that would load the repository's `.gemini/.env`, which can name another server.
    security: { auth: { selectedType: endpoint.loginFile ? 'oauth-personal' : 'gemini-api-key', useExternal: true } },
    advanced: { ignoreLocalEnv: true },
    skills: { disabled: hiddenSkills },
    hooks: configureHooks(['BeforeTool', 'AfterTool'], hook, HOOK_TIMEOUT_S * 1000),
  });
}

/** The variables that are meant for Gemini CLI alone, and not for its commands. */
export function listVariables({ baseUrl, key, project }: Access): Env {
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
