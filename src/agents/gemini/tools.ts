import { shorten } from '../cli/hooks.ts';
import type { StepEnded, StepStarted } from '../events.ts';
import { textIn } from '../json.ts';

export const SHELL_TOOL = 'run_shell_command';
export const SKILL_TOOL = 'activate_skill';

export type ToolInput = Record<string, unknown>;

export interface ToolResponse {
  /** What the model is told. */
  llmContent?: unknown;
  /** What a user would be shown. */
  returnDisplay?: unknown;
  error?: { message?: string };
}

/** Tools that change no file themselves. A sub-agent's own calls reach the hooks one by one. */
const HARMLESS_TOOL =
  /^(read_(file|many_files|background_output)|list_(directory|background_processes)|glob|grep_search|google_web_search|web_fetch|get_internal_docs|activate_skill|write_todos|update_topic|(enter|exit)_plan_mode|ask_user|invoke_agent|complete_task|tracker_\w+)$/;

/** The lines that Gemini CLI adds to a command's output. They are the only place where it gives the exit code. */
const TRAILER =
  /(?:\nExit Code: (\d+))?(\nSignal: .+)?(?:\nBackground PIDs: .+)?\nProcess Group PGID: \d+(?:\n<\/untrusted_context>)?$/;

export function describeCall(tool: string, input: ToolInput): Pick<StepStarted, 'kind' | 'command'> {
  if (tool === SHELL_TOOL) return { kind: 'shell', command: textIn(input.command) };
  const subject = textIn(input.file_path ?? input.pattern ?? input.dir_path ?? input.name ?? input.agent_name);
  const command = `${tool} ${subject}`.trim();
  if (tool === 'write_file' || tool === 'replace') return { kind: 'edit', command };
  return { kind: HARMLESS_TOOL.test(tool) ? 'read' : 'other', command };
}

export function describeResult(tool: string, response: ToolResponse): Pick<StepEnded, 'exitCode' | 'output'> {
  const shown = textIn(response.returnDisplay);
  if (tool !== SHELL_TOOL) return { output: shorten(response.error?.message ?? shown) || undefined };
  const told = textIn(response.llmContent);
  // The command's own last line may look like a trailer.
  const trailer = TRAILER.exec(told.replace(`Output: ${shown}`, '').slice(-4096));
  const exited = trailer && !trailer[2] && !response.error;
  return { exitCode: exited ? Number(trailer[1] ?? 0) : undefined, output: shorten(shown) };
}
