process.env.TZ = 'UTC';

// Optional per-machine hooks, such as a profiler.
await import('dev-hooks').then(
  (hooks) => hooks.default.start(),
  () => {},
);
