export const LIMITS = {
  runMs: 300_000,
  /** Failed attempts and observations count. */
  actions: 40,
  turnsPerStep: 12,
  modelMs: 30_000,
  observedChars: 8000,
  waitSeconds: 3,
} as const;

export const VIEWPORT = { width: 1440, height: 900 } as const;

export const DRAG_STEPS = 4;
export const SCROLL_MS = 300;
