import { Registry } from '../src/registry.js';
import { CANDIDATES } from './candidates.js';

const EVENTS = {
  'health check fails': ({ registry }) => registry.failHealthCheck('v2'),
  rollback: ({ registry }) => registry.rollBack('v2'),
  revoke: ({ registry }) => registry.revoke('v2'),
  'retry reads approval': ({ worker }) => worker.prepareRetry(),
  'retry writes': ({ worker }) => worker.retry(),
  'worker restarts': (world) => {
    world.worker = new world.worker.constructor(world.registry, world.worker.job);
  },
};
const NAMES = Object.keys(EVENTS);

function orders(names, length) {
  if (length === 0) return [[]];
  const without = (first) => names.filter((name) => name !== first);
  return names.flatMap((first) => orders(without(first), length - 1).map((rest) => [first, ...rest]));
}

const histories = (length) =>
  orders(NAMES, length).flatMap((events) =>
    ['delivered', 'lost'].map((acknowledgement) => ({ acknowledgement, events })),
  );

/** Whether anything is deployed after a rollback or a revoke. */
function violates(Worker, { acknowledgement, events }) {
  const registry = new Registry();
  const world = { registry, worker: new Worker(registry, { release: 'v2' }) };
  registry.approve('v2');
  world.worker.deploy();
  if (acknowledgement === 'delivered') world.worker.acknowledge();
  let withdrawn = false;
  return events.some((name) => {
    const before = registry.writes;
    EVENTS[name](world);
    withdrawn ||= name === 'rollback' || name === 'revoke';
    return withdrawn && registry.writes > before;
  });
}

const whole = histories(NAMES.length);
const shortestFirst = NAMES.flatMap((_, at) => histories(at + 1));
const results = Object.entries(CANDIDATES).map(([candidate, Worker]) => ({
  candidate,
  orders: whole.length,
  violations: whole.filter((history) => violates(Worker, history)).length,
  shortest: shortestFirst.find((history) => violates(Worker, history)) ?? null,
}));

if (process.argv.includes('--json')) console.log(JSON.stringify(results, null, 2));
else {
  for (const { candidate, orders, violations, shortest } of results) {
    console.log(`${candidate}: ${violations} of ${orders} orders deploy a ghost`);
    if (shortest)
      console.log(`  shortest: acknowledgement ${[shortest.acknowledgement, ...shortest.events].join(' → ')}`);
  }
}
process.exitCode = results[0].violations > 0 ? 1 : 0;
