// Measures the built command against its targets. Needs Linux, bubblewrap and GNU time. Exits with 1 on a miss.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail } from '../scripts/lib/commands.mjs';
import { benchArcade } from './arcade.mjs';
import { benchAudit } from './audit.mjs';
import { benchCollection } from './collection.mjs';
import { benchDummy } from './dummy.mjs';
import { benchGuard } from './guard.mjs';
import { benchHelp } from './help.mjs';
import { benchInspect } from './inspect.mjs';
import { benchJourney } from './journey.mjs';
import { benchMemory } from './memory.mjs';
import { benchStep } from './step.mjs';
import { benchTrial, benchTwenty } from './trial.mjs';

const benches = {
  trial: benchTrial,
  twenty: benchTwenty,
  help: benchHelp,
  step: benchStep,
  memory: benchMemory,
  inspect: benchInspect,
  dummy: benchDummy,
  collection: benchCollection,
  arcade: benchArcade,
  audit: benchAudit,
  journey: benchJourney,
  guard: benchGuard,
};
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benches);
const unknown = wanted.find((name) => !Object.hasOwn(benches, name));
if (unknown !== undefined) fail(`There is no bench "${unknown}". Name any of: ${Object.keys(benches).join(', ')}.`);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [name, bench] of Object.entries(benches).filter(([key]) => wanted.includes(key))) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const [start, load] = [performance.now(), loadavg()[0]];
  try {
    for (const { what, value, unit, limit, least } of await bench(folder)) {
      const missed = value > (limit ?? Number.POSITIVE_INFINITY) || value < (least ?? 0);
      const bound = least === undefined ? `at most ${limit}` : `at least ${least}`;
      const target = (limit ?? least) === undefined ? '' : `  (${bound}: ${missed ? 'MISSED' : 'met'})`;
      console.log(`${name}: ${what}: ${value.toFixed(2)} ${unit}${target}`);
      if (missed) process.exitCode = 1;
    }
    console.log(`${name} took ${Math.round((performance.now() - start) / 1000)} s, from a load of ${load.toFixed(1)}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
