import { shorten } from '../cli/hooks.ts';
import { Transcript } from '../cli/transcript.ts';
import { type AgentMessage, addUsage, type StepEnded, type StepStarted, type Usage } from '../events.ts';
import { parseObject, textIn } from '../json.ts';

export const SHELL_TOOL = 'run_shell_command';
export const AGENT_TOOL = 'invoke_agent';
export const SKILL_TOOL = 'activate_skill';

export type ToolInput = Record<string, unknown>;

export interface ToolResponse {
  /** What the model is told. */
  llmContent?: unknown;
  /** What a user would be shown. */
  returnDisplay?: unknown;
  error?: { message?: string };
}

interface Tokens {
  total_tokens?: number;
  input_tokens?: number;
  output_tokens?: number;
}

interface StreamEvent {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  tool_id?: string;
  tool_name?: string;
  parameters?: ToolInput;
  status?: string;
  severity?: string;
  message?: string;
  error?: { type?: string; message?: string };
  stats?: Tokens & { models?: Record<string, Tokens> };
}

/** How one of the main agent's tool calls went. The stream leaves out those of sub-agents. */
export interface Outcome {
  tool: string;
  input: ToolInput;
  status: 'ran' | 'failed' | 'denied';
  /** It was a hook under test that denied it. */
  byHook?: boolean;
}

/** What one line brings: a whole message to the user, a call's outcome, or the number of a failed model request. */
export interface News {
  messages?: AgentMessage[];
  outcome?: Outcome | undefined;
  retryAfter?: number | undefined;
}

/** What `gemini --output-format stream-json` prints, with its error output between the events. It has no reasoning. */
export class Stream extends Transcript {
  started = false;
  sessionId: string | undefined;
  /** It printed a result, good or bad. */
  ended = false;
  completed = false;
  /** A run that ends well can have one too, from a retry. */
  lastError: string | undefined;
  model: string | undefined;
  usage: Usage | undefined;
  readonly outcomes: Outcome[] = [];
  private readonly calls = new Map<string | undefined, Omit<Outcome, 'status'>>();
  private pieces = '';

  constructor(private readonly scrub: (text: string) => string) {
    super();
  }

  read(line: string): News {
    const event = parseObject<StreamEvent>(line);
    if (!event?.type) return this.readDiagnostic(line);
    if (event.type === 'message') {
      if (event.role === 'assistant') this.pieces += event.content ?? '';
      return {};
    }
    return { messages: this.flush(), outcome: this.readEvent(event) };
  }

  override startNextTurn(): void {
    super.startNextTurn();
    this.started = this.ended = this.completed = false;
    this.lastError = undefined;
  }

  /** Ends the message in progress. It is scrubbed again as a whole, since a secret can span its pieces. */
  flush(): AgentMessage[] {
    const message = this.scrub(this.pieces).trim();
    this.pieces = '';
    return message ? this.say(message) : [];
  }

  private readEvent(event: StreamEvent): Outcome | undefined {
    const { type, status, error } = event;
    if (type === 'init') [this.started, this.sessionId] = [true, event.session_id];
    if (type === 'tool_use') {
      const { tool_name: tool = 'unknown', parameters: input = {} } = event;
      this.calls.set(event.tool_id, { tool, input });
      this.note(`$ ${describeCall(tool, input).command}`);
    }
    if (type === 'error') {
      if (event.severity === 'error') this.lastError = event.message;
      this.note(`${event.severity}: ${event.message}`);
    }
    if (type === 'result') {
      this.ended = true;
      this.completed = status === 'success';
      this.lastError = error?.message ?? this.lastError;
      this.readStats(event.stats ?? {});
    }
    const call = type === 'tool_result' && this.calls.get(event.tool_id);
    if (!call) return undefined;
    const failure = error?.type === 'policy_violation' ? 'denied' : 'failed';
    const outcome: Outcome = { ...call, status: status === 'success' ? 'ran' : failure };
    if (error?.message?.startsWith('Tool execution blocked: ')) outcome.byHook = true;
    this.outcomes.push(outcome);
    return outcome;
  }

  private readStats(stats: NonNullable<StreamEvent['stats']>): void {
    const { total_tokens: total = 0, input_tokens: inputTokens = 0, output_tokens: said = 0, models = {} } = stats;
    // Thinking is billed as output, but shows only in the total.
    const turn = { inputTokens, outputTokens: Math.max(said, total - inputTokens) };
    if (total > 0) this.usage = addUsage([this.usage, turn]);
    // A small model may have been asked too, to choose the one that does the work.
    const size = (name: string): number => models[name]?.total_tokens ?? 0;
    this.model = Object.keys(models).sort((a, b) => size(b) - size(a))[0];
  }

  private readDiagnostic(line: string): News {
    if (/^\s+at |^YOLO mode|^Warning: .*color/.test(line)) return {};
    this.note(line);
    const attempt = /^Attempt (\d+) failed/.exec(line)?.[1];
    if (!attempt) return {};
    this.lastError = line;
    return line.includes('Max attempts reached') ? {} : { retryAfter: Number(attempt) };
  }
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
