import { isTable, textIn } from '../../agents/json.ts';
import { decodeOutput } from './carriers.ts';
import { type Fields, fieldsOf, type Item, odd, type Reader, textsOf } from './items.ts';

const QUIET_ROWS = new Set([
  ...['session_meta', 'turn_context', 'world_state', 'token_usage_record', 'inter_agent_communication_metadata'],
]);
const QUIET_ITEMS = new Set([
  ...['reasoning', 'agent_message', 'additional_tools', 'ghost_snapshot'],
  ...['web_search_call', 'tool_search_call', 'tool_search_output'],
]);
const CALLS = new Set(['function_call', 'custom_tool_call', 'local_shell_call']);
const OUTPUTS = new Set(['function_call_output', 'custom_tool_call_output']);

/** How much of one result Codex sends to the model by default. */
const OUTPUT_TOKENS = 12_000;
const BYTES_PER_TOKEN = 4;

/** A script that raises its own budget gets its output past the usual cut, and into the rollout, but not to the model. */
const RAISES_BUDGET = /^\s*\/\/ @exec:.*max_output_tokens/;

const SKILL = /^<skill>\n<name>(.*)<\/name>\n<path>.*<\/path>\n([\s\S]*)\n<\/skill>\s*$/;

/** Before September 2025, a file was a header and then bare items. */
const isOldHeader = (row: Fields): boolean =>
  row.type === undefined &&
  (row.record_type === 'state' || ('id' in row && 'timestamp' in row && 'instructions' in row));

const isBareItem = ({ type, payload, role, call_id }: Fields): boolean =>
  payload === undefined && (type === 'reasoning' || (type === 'message' ? role : call_id) !== undefined);

/** Other programs write rows with a role or a `call_id` too, as Gemini CLI does. */
const isOldItem = ({ type, content, summary }: Fields): boolean =>
  CALLS.has(textIn(type)) || OUTPUTS.has(textIn(type)) || Array.isArray(type === 'reasoning' ? summary : content);

export function isCodexRow(row: Fields): boolean {
  const { type, payload } = row;
  if (isOldHeader(row) || (isBareItem(row) && isOldItem(row))) return true;
  if (typeof type !== 'string' || !isTable(payload)) return false;
  return QUIET_ROWS.has(type) || ['response_item', 'event_msg', 'compacted'].includes(type);
}

function readMessage({ role, content }: Fields): Item[] {
  if (role !== 'user') return [];
  const texts = textsOf(content);
  const loads = texts.flatMap((whole): Item[] => {
    const [, name, text] = SKILL.exec(whole) ?? [];
    return text ? [{ type: 'loaded', name, text, bodyOnly: false, restored: false, cut: false }] : [];
  });
  return [{ type: 'message', texts }, ...loads];
}

/** `raised` holds the ids of unanswered scripts that raised their budget. */
function readResponse(item: Fields, metadata: Fields, raised: Set<string>): Item[] {
  const { type, call_id: id, name, namespace } = item;
  if (type === 'message') return readMessage(item);
  if (typeof type !== 'string') return [odd('unknown_response_item')];
  if (QUIET_ITEMS.has(type)) return [];
  if (!CALLS.has(type) && !OUTPUTS.has(type)) return [odd('unknown_response_item')];
  if (typeof id !== 'string') return [odd('unpaired_call')];
  if (type === 'local_shell_call')
    return [{ type: 'call', id, kind: 'function_call', tool: 'shell', input: item.action }];
  if (CALLS.has(type)) {
    if (RAISES_BUDGET.test(textIn(item.input))) raised.add(id);
    const prefix = typeof namespace === 'string' && namespace !== 'functions' ? `${namespace}.` : '';
    const tool = typeof name === 'string' ? prefix + name : '';
    return [{ type: 'call', id, kind: type, tool, input: item.arguments ?? item.input }];
  }
  const { fallback_token_limit_override: tokens } = metadata;
  const assumed = raised.delete(id) ? OUTPUT_TOKENS : Number.POSITIVE_INFINITY;
  const limit = BYTES_PER_TOKEN * (typeof tokens === 'number' ? tokens : assumed);
  return [{ type: 'return', id, kind: type.replace('_output', ''), decode: () => decodeOutput(item.output, limit) }];
}

export function createCodexReader(): Reader {
  // One compaction may be written twice: as its own row, and then as an event.
  let justCompacted = false;
  const raised = new Set<string>();
  return (row) => {
    const { type } = row;
    const payload = fieldsOf(row.payload);
    if (type === 'response_item' || isBareItem(row)) {
      const items = readResponse(type === 'response_item' ? payload : row, fieldsOf(row.metadata), raised);
      if (items[0]?.type === 'call') justCompacted = false;
      return items;
    }
    if (type === 'compacted') {
      justCompacted = true;
      return [{ type: 'boundary' }];
    }
    if (type !== 'event_msg') {
      return (typeof type === 'string' && QUIET_ROWS.has(type)) || isOldHeader(row) ? [] : [odd('unknown_row_type')];
    }
    if (payload.type === 'thread_rolled_back') return [odd('context_rewritten')];
    const announced = payload.type === 'context_compacted' || fieldsOf(payload.item).type === 'ContextCompaction';
    if (!announced || justCompacted) return [];
    justCompacted = true;
    return [{ type: 'boundary', announced }];
  };
}
