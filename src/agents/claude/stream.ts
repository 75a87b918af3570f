import { Transcript } from '../cli/transcript.ts';
import type { AgentMessage, Usage } from '../events.ts';
import { parseObject } from '../json.ts';

interface Block {
  type?: string;
  text?: string;
  name?: string;
  input?: { command?: string };
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

type Counts = Partial<Record<string, number>>;

export interface Result {
  is_error?: boolean;
  result?: string;
  errors?: string[];
  stop_reason?: string | null;
  terminal_reason?: string;
  api_error_status?: number | null;
  structured_output?: unknown;
  modelUsage?: Record<string, Counts>;
}

interface StreamEvent extends Result {
  type?: string;
  subtype?: string;
  session_id?: string;
  agents?: string[];
  parent_tool_use_id?: string | null;
  is_api_error_message?: boolean;
  error?: string;
  tool_result_meta?: { non_execution_kind?: string; refused_by?: string }[];
  permission_denials?: {
    tool_name?: string;
    tool_use_id?: string;
    tool_input?: { command?: string; file_path?: string };
  }[];
  message?: { id?: string; model?: string; usage?: Counts; content?: Block[] | string };
}

const SKILL_BODY = 'Base directory for this skill: ';

/** What `claude -p` prints. */
export class Stream extends Transcript {
  started = false;
  sessionId: string | undefined;
  /** The sub-agents that it has. */
  agents: string[] = [];
  /** Of the main conversation. */
  compactions = 0;
  /** The last one: there can be several. */
  result: Result | undefined;
  /** Claude Code's own name for the error that ended the run, such as `rate_limit`. */
  errorKind: string | undefined;
  /** The same for the last retry, which a run that ends well can have too. */
  retried: string | undefined;
  model: string | undefined;
  /** The folders of the skills that were loaded by the model or into a sub-agent. */
  readonly skillFolders = new Set<string>();
  /** Tool calls by id, once their result is in. */
  readonly ran = new Set<string>();
  readonly turnedDown = new Set<string>();
  /** The calls that a person would have been asked about. */
  readonly denied: string[] = [];
  private readonly refusedByHook = new Set<unknown>();
  /** By reply, because each block of a reply repeats its count. */
  private readonly replies = new Map<string, Counts>();

  /** Takes one line, and gives the messages to the user that it holds. */
  read(line: string): AgentMessage[] {
    const event = parseObject<StreamEvent>(line) ?? {};
    const blocks = Array.isArray(event.message?.content) ? event.message.content : [];
    if (event.type) this.started = true;
    this.sessionId ??= event.session_id;
    if (event.subtype === 'compact_boundary' && !event.parent_tool_use_id) this.compactions += 1;
    if (event.subtype === 'init') this.agents = event.agents ?? [];
    if (event.subtype === 'api_retry') this.retried = event.error;
    if (event.type === 'result') this.readResult(event);
    if (event.type === 'user') for (const block of blocks) this.readUser(event, block);
    return event.type === 'assistant' ? this.readReply(event, blocks) : [];
  }

  override startNextTurn(): void {
    super.startNextTurn();
    this.result = this.errorKind = this.retried = undefined;
  }

  /**
   * Cached input counts as input, and a result covers the earlier turns too. Without one there are only the counts
   * from the start of each reply.
   */
  usage(): Usage | undefined {
    const totals = Object.values(this.result?.modelUsage ?? {});
    const counts = totals.length > 0 ? totals : [...this.replies.values()];
    const sum = (field: RegExp): number =>
      counts.flatMap(Object.entries).reduce((total, [name, count]) => total + ((field.test(name) && count) || 0), 0);
    if (counts.length === 0) return undefined;
    return {
      inputTokens: sum(/^(cache_?(read|creation)_?)?input_?tokens$/i),
      outputTokens: sum(/^output_?tokens$/i),
    };
  }

  private readResult(event: StreamEvent): void {
    this.result = event;
    for (const { tool_name: tool, tool_use_id: id, tool_input: input } of event.permission_denials ?? []) {
      if (this.refusedByHook.has(id)) continue;
      this.denied.push(input?.command ?? [tool, input?.file_path].join(' ').trim());
    }
    if (event.is_error) this.note(`error: ${event.result ?? event.errors?.join(' ')}`);
  }

  private readUser({ tool_result_meta: meta }: StreamEvent, block: Block): void {
    if (block.text?.startsWith(SKILL_BODY)) {
      this.skillFolders.add(block.text.slice(SKILL_BODY.length).split('\n', 1).join(''));
    }
    if (block.type !== 'tool_result' || !block.tool_use_id) return;
    if (meta?.some(({ refused_by }) => refused_by === 'hook')) this.refusedByHook.add(block.tool_use_id);
    const badInput = block.is_error && String(block.content).startsWith('<tool_use_error>');
    const stopped = badInput || meta?.some(({ non_execution_kind }) => non_execution_kind);
    (stopped ? this.turnedDown : this.ran).add(block.tool_use_id);
  }

  private readReply({ message, ...event }: StreamEvent, blocks: readonly Block[]): AgentMessage[] {
    if (event.is_api_error_message) this.errorKind = event.error;
    // Claude Code words some of its own notices as replies.
    if (event.is_api_error_message || message?.model === '<synthetic>') return [];
    this.replies.set(message?.id ?? '', message?.usage ?? {});
    const main = !event.parent_tool_use_id;
    if (main || !this.model) this.model = message?.model;
    const said = blocks.flatMap(({ type, text }) => (main && type === 'text' && text ? this.say(text) : []));
    for (const { name, input } of blocks) if (name === 'Bash') this.note(`$ ${input?.command}`);
    return said;
  }
}
