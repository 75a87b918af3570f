import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Browser, BrowserType } from 'playwright-core';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { which } from '../../system/process.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'microsoft-edge'];
const ON_MACOS = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);

/** No key or token of the user's is among these. */
const PASSED_ON = /^(PATH|HOME|TMPDIR|LANG|LC_\w+|TZ|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_\w+|FONTCONFIG_\w+)$/;

/** Nothing may go round the proxy: no lookup of the browser's own, and no UDP. */
const THROUGH_THE_PROXY = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** The user's Chromium, if there is one. */
export function findChromium(): string | undefined {
  const named = process.env.CRASHTEST_CHROMIUM;
  if (named) return named.includes('/') ? [named].find(existsSync) : which(named);
  return NAMES.map((name) => which(name)).find(Boolean) ?? ON_MACOS.find(existsSync);
}

/** Starts Chromium with a new profile. All its traffic goes to the proxy on `port`, that for this machine too. */
export async function launchChromium(port: number): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) {
    const named = process.env.CRASHTEST_CHROMIUM;
    throw new CrashtestError(
      'no-browser',
      named ? `CRASHTEST_CHROMIUM names ${named}, which is not there.` : 'Found no Chromium or Chrome.',
      {
        next: 'Install one (`apt install chromium`), or put its path in CRASHTEST_CHROMIUM.',
      },
    );
  }
  // An import would have Node parse this large CommonJS package twice.
  const { chromium } = createRequire(import.meta.url)('playwright-core') as { chromium: BrowserType };
  // Chromium refuses to start its own sandbox as root.
  const chromiumSandbox = process.getuid?.() !== 0 && process.env.CRASHTEST_CHROMIUM_SANDBOX !== 'off';
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox,
      proxy: { server: `http://127.0.0.1:${port}`, bypass: '<-loopback>' },
      args: THROUGH_THE_PROXY,
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
      // The run is closed first, so that its evidence is kept.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const noSandbox = chromiumSandbox && /sandboxing failed|no usable sandbox/i.test(messageOf(cause));
    const why = noSandbox ? 'its sandbox does not work here' : messageOf(cause).split('\n')[0];
    throw new CrashtestError('browser-failed', `${executablePath} did not start: ${why}.`, {
      next: noSandbox
        ? 'Allow user namespaces, or set CRASHTEST_CHROMIUM_SANDBOX=off if you trust the app.'
        : 'Check that it runs, or name another in CRASHTEST_CHROMIUM.',
      cause,
    });
  }
}
