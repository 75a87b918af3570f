import { createRequire } from 'node:module';
import type { Browser, BrowserType } from 'playwright-core';
import { findChromium, noChromium } from '../../system/chromium.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';

/** No key or token of the user's is among these. */
const PASSED_ON = /^(PATH|HOME|TMPDIR|LANG|LC_\w+|TZ|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_\w+|FONTCONFIG_\w+)$/;

/** Nothing may go round the proxy: no lookup of the browser's own, and no UDP. */
const THROUGH_THE_PROXY = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium reads only the last such flag, so this repeats Playwright's. */
const FEATURES_OFF = [
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'HttpsUpgrades', 'LensOverlay'],
  ...['HttpsFirstBalancedModeAutoEnable', 'MediaRouter', 'PaintHolding', 'SuppressFullscreenFromUnfocusedView'],
  ...['ThirdPartyStoragePartitioning', 'AvoidCorsURLLoaderRestartOnRedirect', 'TcpPortRandomizationWin'],
  ...['OptimizationHints', 'NetworkTimeServiceQuerying', 'AimEnabled', 'PreconnectToSearch', 'msForceBrowserSignIn'],
  'msEdgeUpdateLaunchServicesPreferredVersion',
  // Pages for an address bar that nobody sees, and processes that one site doesn't need: a second of CPU time in all.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'InitialWebUI', 'WebUIReloadButton'],
  ...['PreloadTopChromeWebUI', 'SpareRendererForSitePerProcess', 'RenderDocument'],
];

/** Starts Chromium with a new profile. All its traffic goes to the proxy on `port`, that for this machine too. */
export async function launchChromium(port: number): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw noChromium();
  // An import would have Node parse this large CommonJS package twice.
  const { chromium } = createRequire(import.meta.url)('playwright-core') as { chromium: BrowserType };
  // Chromium refuses to start its own sandbox as root.
  const chromiumSandbox = process.getuid?.() !== 0 && process.env.CRASHTEST_CHROMIUM_SANDBOX !== 'off';
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox,
      proxy: { server: `http://127.0.0.1:${port}`, bypass: '<-loopback>' },
      args: [...THROUGH_THE_PROXY, `--disable-features=${FEATURES_OFF.join(',')}`],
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
