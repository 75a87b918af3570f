import type { AgentEvent, StepEnded, StepResult, StepStarted } from '../events.ts';
import { parseObject } from '../json.ts';
import type { Stream } from './stream.ts';

interface HookInput {
  hook_event_name?: string;
  command_name?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown>;
  tool_response?: { stdout?: string; stderr?: string; exitMeaning?: string; returnCodeInterpretation?: string };
  error?: string;
}

interface Call {
  /** It comes from the model's server, and some servers repeat it. */
  callId: string;
  step: string;
  kind: StepStarted['kind'];
  ended: boolean;
}

const MAX_OUTPUT_CHARS = 16_000;

/** A sub-agent changes nothing itself: its own calls reach the hooks one by one. */
const KINDS: Readonly<Record<string, Call['kind']>> = {
  Bash: 'shell',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  Read: 'read',
  Glob: 'read',
  Grep: 'read',
  Skill: 'read',
  Agent: 'read',
};

/** Turns what Claude Code's hooks send into step events. */
export class Hooks {
  /** The skill that the prompt's `/name` was expanded to. */
  expanded: string | undefined;
  private readonly calls: Call[] = [];
  /** A notice was unreadable, or a call ended that never started. */
  private gap = false;

  read(notice: string): AgentEvent[] {
    const hook = parseObject<HookInput>(notice);
    if (hook?.hook_event_name === 'PreToolUse') return [this.start(hook)];
    if (hook?.hook_event_name === 'UserPromptExpansion') {
      this.expanded = hook.command_name;
      return [];
    }
    const call = this.calls.findLast(({ callId, ended }) => !ended && callId === hook?.tool_use_id);
    if (hook && call) return [end(call, hook)];
    this.gap = true;
    return [];
  }

  /** No hook follows a call that was turned down, so only the stream tells of it. */
  refusals(stream: Stream): StepResult[] {
    const refused = this.calls.filter(({ callId, ended }) => !ended && stream.turnedDown.has(callId));
    return refused.map(({ step }) => ({ type: 'step-result', step, refused: true }));
  }

  sawAllOf(stream: Stream): boolean {
    const announced = new Set(this.calls.map(({ callId }) => callId));
    return !this.gap && [...stream.ran].every((callId) => announced.has(callId));
  }

  private start({ tool_name: tool = 'unknown', tool_use_id: callId = '', tool_input = {} }: HookInput): StepStarted {
    const kind = KINDS[tool] ?? 'other';
    const step = String(this.calls.length + 1);
    this.calls.push({ callId, step, kind, ended: false });
    const { command, file_path, notebook_path, pattern, skill } = tool_input;
    const words = kind === 'shell' ? [command] : [tool, file_path ?? notebook_path ?? pattern ?? skill];
    return { type: 'step-started', step, kind, command: words.filter((word) => typeof word === 'string').join(' ') };
  }
}

function end(call: Call, { tool_response: response, error }: HookInput): StepEnded {
  call.ended = true;
  const ended = { type: 'step-ended', step: call.step } as const;
  if (error !== undefined) {
    const [line = '', code] = (call.kind === 'shell' && /^Exit code (\d+)\n?/.exec(error)) || [];
    return { ...ended, exitCode: code ? Number(code) : undefined, output: shorten(error.slice(line.length)) };
  }
  if (call.kind !== 'shell') return ended;
  // Claude Code counts exit code 1 from grep, diff or test as success, and only adds what it means.
  const exitCode = response?.exitMeaning || response?.returnCodeInterpretation ? 1 : 0;
  return { ...ended, exitCode, output: shorten([response?.stdout, response?.stderr].filter(Boolean).join('\n')) };
}

function shorten(output: string): string {
  const half = MAX_OUTPUT_CHARS / 2;
  return output.length > MAX_OUTPUT_CHARS ? `${output.slice(0, half)}\n[...]\n${output.slice(-half)}` : output;
}
