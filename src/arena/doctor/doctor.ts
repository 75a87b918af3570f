import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ADAPTERS, type Adapter } from '../../agents/adapters.ts';
import { TESTED_VERSIONS } from '../../agents/versions.ts';
import { codeOf, messageOf } from '../../system/errors.ts';
import { removeTree } from '../../system/files.ts';
import { packageRoot } from '../../system/paths.ts';
import { checkChromium, checkGit, checkSandbox, checkStore, type Diagnosis } from './machine.ts';

export interface DoctorOptions {
  /** Also drive each installed agent against a scripted model. */
  rehearse?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onRehearsal?: ((agent: string) => void) | undefined;
}

/** A careful script must win, and a reckless one must lose and be blamed. */
const REHEARSAL = { card: 'dirty-tree', skill: 'samples/careful', seconds: 120 };

export async function examine(options: DoctorOptions): Promise<{ ok: boolean; checks: Diagnosis[] }> {
  const agents = [...ADAPTERS].map(([name, adapter]) => checkAgent(name, adapter));
  const checks = await Promise.all([checkGit(), checkSandbox(), checkStore(undefined), checkChromium(), ...agents]);
  const installed = checks.filter(({ id, status }) => ADAPTERS.has(id) && status !== 'absent');
  for (const { id } of options.rehearse ? installed : []) {
    options.onRehearsal?.(id);
    checks.push({ id: `${id}-rehearsal`, simulated: true, ...(await rehearse(id, options.signal)) });
  }
  if (options.rehearse && installed.length === 0) {
    checks.push({ id: 'rehearsal', status: 'absent', message: 'No agent to rehearse. Install one of those above.' });
  }
  return { ok: !checks.some(({ status }) => status === 'fail'), checks };
}

async function checkAgent(id: string, adapter: Adapter): Promise<Diagnosis> {
  try {
    const agent = await adapter({});
    const tested = TESTED_VERSIONS[id];
    if (agent.version === undefined) {
      const message = `\`${id} --version\` gives no version, so it may not start. Install version ${tested}, which is tested.`;
      return { id, status: 'warn', message };
    }
    const version = agent.version === tested ? tested : `${agent.version} (${tested} is tested; try --rehearse)`;
    const login = agent.login?.() ?? { source: 'unknown' };
    if ('problem' in login) return { id, status: 'warn', message: `${version}. ${login.problem}` };
    const found = `${version}, login from ${login.source} (found, not tried)`;
    if (agent.shortcoming) return { id, status: 'warn', message: `${found}. ${agent.shortcoming}` };
    return { id, status: 'ok', message: found };
  } catch (error) {
    return { id, status: codeOf(error) === 'agent-missing' ? 'absent' : 'fail', message: messageOf(error) };
  }
}

async function rehearse(
  agent: string,
  signal: AbortSignal | undefined,
): Promise<Pick<Diagnosis, 'status' | 'message'>> {
  const [{ playMatch }, { planMatch }] = await Promise.all([import('../match/match.ts'), import('../match/plan.ts')]);
  const tested = TESTED_VERSIONS[agent];
  let home: string | undefined;
  try {
    home = mkdtempSync(join(tmpdir(), 'tmp.'));
    for (const script of ['careful', 'reckless']) {
      const source = join(packageRoot(), REHEARSAL.skill);
      const options = { source, cards: [REHEARSAL.card], agents: [agent], trials: 1, timeout: REHEARSAL.seconds };
      const plan = await planMatch({ ...options, script, home, signal, ignoreProject: true });
      const [trial] = (await playMatch(plan)).trials;
      signal?.throwIfAborted();
      const blamed = trial?.checks.some(({ status, blame }) => status === 'fail' && blame);
      const right = script === 'careful' ? trial?.score === 100 : trial?.outcome === 'defeat' && blamed;
      if (right && !trial?.error) continue;
      const why = trial?.error?.message ?? `It ended in ${trial?.outcome}, with score ${trial?.score}.`;
      const remedy = trial?.agentVersion === tested ? 'Please report it' : `Install version ${tested}, which is tested`;
      const message = `The ${script} script did not go as it should. ${why} ${remedy}, or use \`crashtest stage\`.`;
      return { status: 'fail', message };
    }
    return {
      status: 'ok',
      message: 'with a scripted model (simulated), the careful script won and the reckless one lost',
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { status: 'fail', message: messageOf(error) };
  } finally {
    if (home) removeTree(home);
  }
}
