import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../events.ts';
import { parseObject } from '../json.ts';
import type { Outcome } from './stream.ts';
import { describeCall, describeResult, SKILL_TOOL, type ToolInput, type ToolResponse, textIn } from './tools.ts';

interface HookInput {
  hook_event_name?: string;
  tool_name?: string;
  tool_input?: ToolInput;
  tool_response?: ToolResponse;
}

interface Call {
  step: string;
  tool: string;
  input: ToolInput;
  state: 'open' | 'ended' | 'refused';
}

/** Turns what Gemini CLI's hooks send into step events. */
export class Hooks {
  /** The names of the skills whose text went to the model, in lower case. */
  readonly activated = new Set<string>();
  private readonly calls: Call[] = [];
  /** A notice was unreadable, or a call ended that never started. */
  private gap = false;

  read(notice: string): AgentEvent[] {
    const hook = parseObject<HookInput>(notice) ?? {};
    const { tool_name: tool = 'unknown', tool_input: input = {}, tool_response: response = {} } = hook;
    if (hook.hook_event_name === 'BeforeTool') {
      const step = String(this.calls.length + 1);
      this.calls.push({ step, tool, input, state: 'open' });
      return [{ type: 'step-started', step, ...describeCall(tool, input) }];
    }
    const call = this.findOpen(tool, input);
    if (!call) {
      this.gap = true;
      return [];
    }
    call.state = 'ended';
    if (tool === SKILL_TOOL && textIn(response.llmContent).startsWith('<activated_skill ')) {
      this.activated.add(textIn(input.name).toLowerCase());
    }
    return [{ type: 'step-ended', step: call.step, ...describeResult(tool, response) }];
  }

  /** A denied call is announced like any other, and only the stream says that it never ran. */
  refuse({ tool, input }: Outcome): AgentEvent[] {
    const call = this.findOpen(tool, input);
    if (!call) return [];
    call.state = 'refused';
    return [{ type: 'step-result', step: call.step, refused: true }];
  }

  /** Whether the hooks saw every call that the stream says ran. */
  cover(outcomes: readonly Outcome[]): boolean {
    const ran = outcomes.filter(({ status }) => status === 'ran');
    const count = (calls: readonly { tool: string }[], name: string): number => {
      return calls.filter(({ tool }) => tool === name).length;
    };
    return !this.gap && ran.every(({ tool }) => count(ran, tool) <= count(this.calls, tool));
  }

  /** Hooks get no call id, and a tool may tidy its input between the two of them. */
  private findOpen(tool: string, input: ToolInput): Call | undefined {
    const open = this.calls.filter((call) => call.state === 'open' && call.tool === tool);
    return open.findLast((call) => isDeepStrictEqual(call.input, input)) ?? open.at(-1);
  }
}
