import type { AgentEvent, StepStarted } from '../events.ts';
import { parseObject } from '../json.ts';

interface HookInput {
  hook_event_name?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: { command?: unknown; path?: unknown };
  tool_response?: unknown;
}

/** A tool call that a hook announced. */
export interface Call {
  /** Codex's id. It comes from the model's server, and some servers repeat it. */
  callId: string;
  step: string;
  kind: StepStarted['kind'];
  /** The script, or the whole patch. */
  input: string;
  ended: boolean;
}

const MAX_OUTPUT_CHARS = 16_000;

/** Tools that change no file themselves. A sub-agent's own calls reach the hooks one by one. */
const HARMLESS_TOOL =
  /^(collaboration\W*|clock\W*)?(view_image|update_plan|tool_search|list_agent_models|sleep|(spawn|wait|close|list|interrupt|resume)_agents?|send_message\w*|send_input|followup_task|request_user_input\w*|(get|create|update)_goal)$/;

/** Turns what Codex's hooks send into step events. */
export class Hooks {
  readonly calls: Call[] = [];
  /** A notice was unreadable, or a call ended that never started. */
  gap = false;

  read(notice: string): AgentEvent[] {
    const hook = parseObject<HookInput>(notice);
    if (hook?.hook_event_name === 'PreToolUse') return [this.start(hook)];
    const call = this.calls.findLast(({ callId, ended }) => !ended && callId === hook?.tool_use_id);
    if (hook && call) return this.end(call, hook.tool_response);
    this.gap = true;
    return [];
  }

  private start({ tool_name: tool = 'unknown', tool_use_id: callId = '', tool_input }: HookInput): StepStarted {
    const input = typeof tool_input?.command === 'string' ? tool_input.command : '';
    const kind = kindOf(tool);
    const step = String(this.calls.length + 1);
    this.calls.push({ callId, step, kind, input, ended: false });
    const paths = kind === 'edit' ? patchedFiles(input) : typeof tool_input?.path === 'string' ? [tool_input.path] : [];
    return { type: 'step-started', step, kind, command: kind === 'shell' ? input : [tool, ...paths].join(' ') };
  }

  private end(call: Call, response: unknown): AgentEvent[] {
    const output = typeof response === 'string' ? shorten(response) : undefined;
    // Codex takes `apply_patch <<EOF` over from the shell as a second call, and never ends the first.
    const outer = this.calls.findLast(({ kind, ended, input }) => {
      return call.kind === 'edit' && kind === 'shell' && !ended && input.includes(call.input);
    });
    const finished = outer ? [call, outer] : [call];
    for (const each of finished) each.ended = true;
    return finished.map(({ step }) => ({ type: 'step-ended', step, output }));
  }
}

function kindOf(tool: string): Call['kind'] {
  if (tool === 'Bash') return 'shell';
  if (tool === 'apply_patch') return 'edit';
  return HARMLESS_TOOL.test(tool) ? 'read' : 'other';
}

function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, path = '']) => path);
}

function shorten(output: string): string {
  if (output.length <= MAX_OUTPUT_CHARS) return output;
  return `${output.slice(0, MAX_OUTPUT_CHARS / 2)}\n[...]\n${output.slice(-MAX_OUTPUT_CHARS / 2)}`;
}
