import type { Usage } from '../agents/events.ts';

/** An action of OpenAI's `computer` tool, unchecked. */
export type ComputerAction = { type: string } & Record<string, unknown>;

export interface ComputerTurn {
  /** None when the model has finished. */
  actions: ComputerAction[];
  /** What the model wants a person to confirm first. */
  safetyChecks: string[];
  model: string | undefined;
  usage: Usage | undefined;
}

/** One conversation. Each turn shows the screen as it is now, as a PNG. */
export interface Computer {
  turn(input: {
    instructions: string;
    text: string;
    screenshot: Uint8Array;
    signal: AbortSignal;
  }): Promise<ComputerTurn>;
}
