import { existsSync } from 'node:fs';
import { CrashtestError } from './errors.ts';
import { which } from './process.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'microsoft-edge'];
const ON_MACOS = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);

/** The user's Chromium, if there is one. */
export function findChromium(): string | undefined {
  const named = process.env.CRASHTEST_CHROMIUM;
  if (named) return named.includes('/') ? [named].find(existsSync) : which(named);
  return NAMES.map((name) => which(name)).find(Boolean) ?? ON_MACOS.find(existsSync);
}

export function noChromium(): CrashtestError {
  const named = process.env.CRASHTEST_CHROMIUM;
  const problem = named ? `CRASHTEST_CHROMIUM names ${named}, which is not there.` : 'Found no Chromium or Chrome.';
  return new CrashtestError('no-browser', problem, {
    next: 'Install one (`apt install chromium`), or put its path in CRASHTEST_CHROMIUM.',
  });
}
