import {
  findFileRead,
  skillsNamedIn,
  type ToolCall,
  type Trace,
  type TraceEvent,
  textOfResult,
} from '../installed/installed.ts';
import { parseObject, textIn } from '../json.ts';

interface Block {
  type?: unknown;
  id?: unknown;
  name?: unknown;
  input?: { skill?: unknown; file_path?: unknown; command?: unknown };
  content?: unknown;
  tool_use_id?: unknown;
  is_error?: unknown;
}

type Row = Partial<Record<'type' | 'subtype' | 'hook_name' | 'outcome' | 'exit_code' | 'stderr', unknown>> &
  Partial<Record<'is_error' | 'result' | 'errors' | 'permission_denials' | 'tool_use_id', unknown>> & {
    message?: { content?: unknown };
  };

/** Reads `claude -p --output-format stream-json --include-hook-events`, with any error output between the rows. */
export function claudeTrace(log: string): Trace {
  const events: TraceEvent[] = [];
  const diagnostics: string[] = [];
  /** Calls that load a skill. It counts as loaded only once the result is in. */
  const loading = new Map<unknown, string>();
  const calls = new Map<unknown, ToolCall>();
  let result: Row | undefined;
  for (const line of log.split('\n')) {
    const row = parseObject<Row>(line);
    // A row that was cut off may hold the model's words.
    if (!row && !line.startsWith('{')) diagnostics.push(line);
    if (row?.type === 'result') {
      result = row;
      for (const _ of listOf(row.permission_denials)) events.push({ type: 'denial' });
    }
    if (row?.subtype === 'permission_denied') events.push({ type: 'denial' });
    if (row?.subtype === 'hook_response') {
      const outcome = blocks(row) ? 'blocked' : row.outcome === 'success' ? 'ok' : 'failed';
      events.push({ type: 'hook', name: textIn(row.hook_name), outcome });
      if (outcome !== 'ok') diagnostics.push(`hook: ${textIn(row.hook_name)} ${outcome}`);
      if (typeof row.stderr === 'string') for (const said of row.stderr.split('\n')) diagnostics.push(said);
    }
    for (const block of listOf<Block | null>(row?.message?.content)) {
      if (block?.type === 'tool_use') {
        const name = skillOf(block);
        if (name === undefined) {
          events.push({ type: 'tool' });
          const command = textIn(block.input?.command) || undefined;
          calls.set(block.id, { command, file: findFileRead(block.name, block.input), succeeded: false });
        } else loading.set(block.id, name);
      }
      const call = block?.type === 'tool_result' && calls.get(block.tool_use_id);
      if (call) Object.assign(call, { succeeded: !block.is_error, output: textOfResult(block.content) });
      const name = block?.type === 'tool_result' && !block.is_error && loading.get(block.tool_use_id);
      if (name) events.push({ type: 'skill', name });
    }
  }
  const said = textIn(result?.result);
  if (result?.is_error) diagnostics.push(`error: ${said || listOf(result.errors).map(textIn).join(' ')}`);
  const errored = !result || Boolean(result.is_error);
  return { events, calls: [...calls.values()], finalMessage: errored ? '' : said, errored, diagnostics };
}

/** A hook blocks by exiting with 2. But so do Python and `sh` for a script that is missing or doesn't parse. */
function blocks({ exit_code, hook_name, stderr }: Row): boolean {
  const broken = /^\S*(python[\d.]*|sh): .*(can't open|cannot open|syntax error)/im.test(textIn(stderr));
  return exit_code === 2 && !broken && !/^Session(Start|End)/.test(textIn(hook_name));
}

function listOf<T>(value: unknown): T[] {
  return Array.isArray(value) ? value : [];
}

function skillOf({ name, input }: Block): string | undefined {
  if (name === 'Skill') return textIn(input?.skill);
  return name === 'Read' ? skillsNamedIn(textIn(input?.file_path))[0] : undefined;
}
