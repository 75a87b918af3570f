import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

/**
 * A replay of the demo shop's checkout, as a whole process with a new store.
 * @param {string} folder
 * @returns {Promise<import('./measure.mjs').Figure[]>}
 */
export async function benchJourney(folder) {
  const [node = '', ...command] = crashtest;
  const shop = spawn(node, [...command, 'journey', 'shop'], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [url = ''] = /http\S+/.exec(String(await once(shop.stdout, 'data'))) ?? [];
    const plan = join(root, 'samples/journeys/checkout.yaml');
    const replay = [...crashtest, 'journey', 'replay', plan, '--url', url, '--allow-local', '--yes', '--json'];
    const runs = Array.from({ length: 7 }, () => measure(replay, folder));
    const { tokens, actions } = JSON.parse(runs[0]?.stdout ?? '');
    return [
      {
        what: `replay of ${actions.length} actions`,
        value: median(runs.map(({ seconds }) => seconds)),
        unit: 's',
        limit: 5,
      },
      { what: 'tokens', value: Object.values(tokens).reduce((sum, { total }) => sum + total, 0), unit: '', limit: 0 },
    ];
  } finally {
    shop.kill();
  }
}
