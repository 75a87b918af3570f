/**
 * The tokens of context that a scripted model reports with step number `step` of `steps`. They grow until they pass
 * `compactAt` with the middle step, so that the agent compacts once, and then stay below it.
 */
export function scriptedContext(step: number, steps: number, compactAt: number): number {
  const middle = Math.max(1, Math.ceil(steps / 2));
  // The margin is for Claude Code, whose limit is a share of a window that varies with the model.
  if (step === middle) return Math.ceil(compactAt + Math.min(compactAt / 4, 20_000));
  return Math.floor((compactAt * (step > middle ? step - middle : step)) / middle / 2);
}
