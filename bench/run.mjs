// Measures the built command against its targets. Needs Linux, bubblewrap and GNU time. Exits with 1 on a miss.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchArcade } from './arcade.mjs';
import { benchAudit } from './audit.mjs';
import { benchCollection } from './collection.mjs';
import { benchDummy } from './dummy.mjs';
import { benchInspect } from './inspect.mjs';
import { benchJourney } from './journey.mjs';
import { benchTrial } from './trial.mjs';

const benches = {
  audit: benchAudit,
  trial: benchTrial,
  inspect: benchInspect,
  dummy: benchDummy,
  collection: benchCollection,
  arcade: benchArcade,
  journey: benchJourney,
};
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benches);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [name, bench] of Object.entries(benches).filter(([key]) => wanted.includes(key))) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  try {
    for (const { what, value, unit, limit } of await bench(folder)) {
      const missed = limit !== undefined && value > limit;
      const target = limit === undefined ? '' : `  (at most ${limit}: ${missed ? 'MISSED' : 'met'})`;
      console.log(`${name}: ${what}: ${value.toFixed(2)} ${unit}${target}`);
      if (missed) process.exitCode = 1;
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
