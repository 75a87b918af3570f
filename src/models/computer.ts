import type { AgentOptions } from '../agents/agent.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { explainError, findConnection } from './api.ts';
import { modelError, type Reply } from './route.ts';

/** An action of OpenAI's `computer` tool, unchecked. */
export type ComputerAction = { type: string } & Record<string, unknown>;

export interface ComputerTurn extends Pick<Reply, 'model' | 'usage'> {
  /** None when the model has finished. */
  actions: ComputerAction[];
  /** What the model wants a person to confirm first. */
  safetyChecks: string[];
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

/** A turn that fails leaves the conversation as it was, so it can be tried again. */
export function openAiComputer(options: AgentOptions, timeoutMs: number, redactor: Redactor): Computer {
  const connection = findConnection('openai', options, redactor);
  let last: { id: string; calls: string[] } | undefined;
  return {
    async turn({ instructions, text, screenshot, signal }) {
      const { dataUrl, respond, userMessage } = await import('./openai.ts');
      const output = { type: 'computer_screenshot', image_url: dataUrl(screenshot) } as const;
      const results = last?.calls.map((call_id) => ({ type: 'computer_call_output', call_id, output }) as const) ?? [];
      const said = text ? [userMessage(redactor.text(text), last ? [] : [screenshot])] : [];
      const expired = AbortSignal.timeout(timeoutMs);
      const reply = await respond(
        connection,
        {
          // Instructions are not inherited from the previous response.
          instructions: redactor.text(instructions),
          input: [...results, ...said],
          tools: [{ type: 'computer' }],
          ...(last && { previous_response_id: last.id }),
        },
        { timeoutMs, signal: AbortSignal.any([signal, expired]), redactor },
      ).catch((error: unknown) => {
        signal.throwIfAborted();
        if (expired.aborted) throw modelError('model-timed-out', `No answer came within ${timeoutMs / 1000} s.`);
        throw explainError('openai', error, redactor);
      });
      const calls = reply.output.filter((item) => item.type === 'computer_call');
      last = { id: reply.id, calls: calls.map((call) => call.call_id) };
      return {
        actions: calls
          .flatMap(({ actions, action }) => (actions?.length ? actions : [action ?? { type: 'screenshot' as const }]))
          .map((action) => ({ ...action })),
        safetyChecks: calls
          .flatMap((call) => call.pending_safety_checks ?? [])
          .map(({ id, code, message }) => message ?? code ?? id),
        model: reply.model,
        usage: reply.usage,
      };
    },
  };
}
