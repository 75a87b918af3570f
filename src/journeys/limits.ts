export const LIMITS = {
  runMs: 300_000,
  /** Failed attempts and observations count. */
  actions: 40,
  turnsPerStep: 12,
  modelMs: 30_000,
  observedChars: 8000,
  waitSeconds: 3,
} as const;

export const PUBLIC_LIMITS = {
  /** A client gets two runs in ten minutes, so it can hold the one slot for less than half of the time. */
  runMs: 120_000,
  keptHours: 24,
  keptBytes: 400_000_000,
} as const;

/** How long a running export blocks others. It expires, because a process on another machine can't be seen to end. */
export const CLAIM_MS = 10 * 60_000;

export const VIEWPORT = { width: 1440, height: 900 } as const;

export const DRAG_STEPS = 4;
export const SCROLL_MS = 300;
