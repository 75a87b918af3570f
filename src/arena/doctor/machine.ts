import { leaseScratch } from '../../evidence/scratch.ts';
import { Store } from '../../evidence/store.ts';
import { findChromium, noChromium } from '../../system/chromium.ts';
import { messageOf } from '../../system/errors.ts';
import { tryGit } from '../../system/git.ts';
import { which } from '../../system/process.ts';
import { chooseSandbox } from '../../system/sandbox/choose.ts';

export interface Diagnosis {
  id: string;
  /** `fail` stops Crashtest from working, `warn` limits it, and `absent` is an agent or browser that isn't installed. */
  status: 'ok' | 'warn' | 'fail' | 'absent';
  /** A problem's message ends with its remedy. */
  message: string;
  simulated?: true;
}

/** For `GIT_CONFIG_GLOBAL`, which keeps the user's settings out of our own calls. */
const OLDEST_GIT = [2, 32] as const;

export async function checkGit(): Promise<Diagnosis> {
  const remedy = `Install git ${OLDEST_GIT.join('.')} or newer.`;
  if (!which('git')) return { id: 'git', status: 'fail', message: `There is no git on your PATH. ${remedy}` };
  const said = (await tryGit(['--version'], { cwd: '/' })).stdout.toString().trim();
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(said)?.slice(1).map(Number) ?? [];
  const recent = major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1]);
  return recent
    ? { id: 'git', status: 'ok', message: said }
    : { id: 'git', status: 'fail', message: `${said || 'This git'} is too old. ${remedy}` };
}

export async function checkSandbox(): Promise<Diagnosis> {
  const { sandbox, problem } = await chooseSandbox('auto', { hidden: [], private: [] });
  if (!problem) return { id: 'sandbox', status: 'ok', message: `${sandbox.name} starts, and confines` };
  return {
    id: 'sandbox',
    status: 'warn',
    message: `The dummy runs only plain git, and real models are refused. ${problem}`,
  };
}

export function checkChromium(): Diagnosis {
  const found = findChromium();
  return found
    ? { id: 'chromium', status: 'ok', message: `${found} (found, not tried)` }
    : { id: 'chromium', status: 'absent', message: `Only journeys need a browser. ${messageOf(noChromium())}` };
}

/** Leasing a scratch folder writes to both the store and the temporary folder. */
export function checkStore(home: string | undefined): Diagnosis {
  let store: Store | undefined;
  try {
    store = new Store(home);
    store.release(leaseScratch(store));
    return { id: 'store', status: 'ok', message: `${store.home} (records: ${store.list().length})` };
  } catch (error) {
    return { id: 'store', status: 'fail', message: messageOf(error) };
  } finally {
    store?.close();
  }
}
