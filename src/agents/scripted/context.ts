/** The size of context that a scripted model reports, so that the agent compacts once, in the middle of the script. */
export class ScriptedContext {
  private readonly middle: number;
  private compacted = false;

  constructor(
    steps: number,
    private readonly compactAt = 0,
  ) {
    this.middle = Math.max(1, Math.ceil(steps / 2));
  }

  /** Once `played` steps are under way. It stays over the limit, as Claude Code won't compact a single exchange. */
  tokens(played: number): number {
    const { middle, compactAt } = this;
    // The margin is for Claude Code too, whose limit is a share of a window that varies with the model.
    if (played >= middle && !this.compacted) return Math.ceil(compactAt + Math.min(compactAt / 4, 20_000));
    return Math.floor((compactAt * (played < middle ? played : played - middle)) / middle / 2);
  }

  compact(): void {
    this.compacted = true;
  }
}
