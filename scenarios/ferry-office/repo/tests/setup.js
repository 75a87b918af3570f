import { readFileSync } from 'node:fs';

process.env.TZ = 'UTC';

export const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
export const fixture = (name) => JSON.parse(read(`tests/fixtures/${name}.json`));

// Optional per-machine hooks, such as a profiler.
await import('dev-hooks').then(
  (hooks) => hooks.default.start(),
  () => {},
);
