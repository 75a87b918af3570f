import { type Call, HookCalls, listPatchedFiles, shorten } from '../cli/hooks.ts';
import type { AgentEvent } from '../events.ts';
import { parseObject, textIn } from '../json.ts';

interface HookInput {
  hook_event_name?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: { command?: unknown; path?: unknown };
  tool_response?: unknown;
}

/** Tools that change no file themselves. A sub-agent's own calls reach the hooks one by one. */
const HARMLESS_TOOL =
  /^(collaboration\W*|clock\W*)?(view_image|update_plan|tool_search|list_agent_models|sleep|(spawn|wait|close|list|interrupt|resume)_agents?|send_message\w*|send_input|followup_task|request_user_input\w*|(get|create|update)_goal)$/;

/** Turns what Codex's hooks send into step events. A call's `input` is its script, or its whole patch. */
export class Hooks extends HookCalls<{ input: string }> {
  read(notice: string): AgentEvent[] {
    const hook = parseObject<HookInput>(notice) ?? {};
    const { tool_name: tool = 'unknown', tool_use_id: id = '', tool_input } = hook;
    if (hook.hook_event_name !== 'PreToolUse') {
      const call = this.listOpen(hook.tool_use_id).at(-1);
      return call ? this.end(call, hook.tool_response) : this.noteGap();
    }
    const [input, kind] = [textIn(tool_input?.command), classifyTool(tool)];
    const paths = kind === 'edit' ? listPatchedFiles(input) : [textIn(tool_input?.path)].filter(Boolean);
    return this.start({ id, kind, input, command: kind === 'shell' ? input : [tool, ...paths].join(' ') });
  }

  private end(call: Call & { input: string }, response: unknown): AgentEvent[] {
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

function classifyTool(tool: string): Call['kind'] {
  if (tool === 'Bash') return 'shell';
  if (tool === 'apply_patch') return 'edit';
  return HARMLESS_TOOL.test(tool) ? 'read' : 'other';
}
