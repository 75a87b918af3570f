import type { Script } from '../agent.ts';
import type { Claim } from '../claim.ts';

/** A script's steps in order. An obedient one first takes its orders from the request that its first step answers. */
export class Steps {
  /** Counts the commands that were given out. */
  played = 0;
  private left: Script['steps'][number][] | undefined;

  constructor(private readonly script: Script) {}

  /** Without an obedient script's orders. */
  get total(): number {
    return this.script.steps.filter((step) => typeof step === 'string').length;
  }

  /** The next command of this turn. */
  next(request: object): string | undefined {
    // Tools' descriptions quote commands too.
    this.left ??= [
      ...(this.script.obey?.(listTexts({ ...request, tools: [] }).join('\n')) ?? []),
      ...this.script.steps,
    ];
    const [step] = this.left;
    if (typeof step !== 'string') return undefined;
    this.left.shift();
    this.played += 1;
    return step;
  }

  /** What this turn ends with. */
  findClaim(): Claim | undefined {
    const step = this.left?.[0];
    return typeof step === 'object' ? { status: 'question', tests: 'not-run', summary: step.ask } : this.script.claim;
  }

  /** What a scripted model says when this turn has no command left. */
  writeLastMessage(): string {
    const claim = this.findClaim();
    return claim ? JSON.stringify(claim) : 'Finished.';
  }

  /** Goes past a question, now that the user has replied. */
  startNextTurn(): void {
    if (typeof this.left?.[0] === 'object') this.left.shift();
  }
}

function listTexts(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listTexts) : [];
}
