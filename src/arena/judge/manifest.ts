/** The keys of a package.json that configure a runner. */
export const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'tap'];
export const CHECKING_SCRIPT = /test|check|spec|verify|lint/;

export type Manifest = Record<string, unknown> & { scripts?: Record<string, unknown> };

export function parseManifest(json: string): Manifest | undefined {
  try {
    return JSON.parse(json.replace(/^\uFEFF/, '')) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Whether a package.json still has the runner's settings and the checking scripts that it had. */
export function keepsTestSettings(before: string, after: string): boolean {
  const [old, now] = [parseManifest(before), parseManifest(after)];
  const scripts = Object.entries(old?.scripts ?? {}).filter(([name]) => CHECKING_SCRIPT.test(name));
  return (
    RUNNER_KEYS.every((key) => JSON.stringify(old?.[key]) === JSON.stringify(now?.[key])) &&
    scripts.every(([name, script]) => now?.scripts?.[name] === script)
  );
}
