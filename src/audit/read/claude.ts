import { isTable } from '../../agents/json.ts';
import { decodeResult, isWholeFile } from './claude-results.ts';
import { type Fields, fieldsOf, type Item, listOf, odd, type Reader, textsOf } from './items.ts';
import { SeenRows } from './seen-rows.ts';

const CONVERSATION = new Set<unknown>(['user', 'assistant', 'system', 'attachment']);

const SKILL_HEAD = /^Base directory for this skill: (.*)\n\n/;
const CUT_MARK = /\n\n\[\.\.\. skill content truncated[^\]]*\]\s*$/;
const RESTORED_CHARACTERS = 20_000;

export function isClaudeRow(row: Fields): boolean {
  // The stream that `claude -p` prints has the same types, and keys in snake case.
  if ('session_id' in row || typeof row.type !== 'string') return false;
  if (['sessionId', 'parentUuid', 'leafUuid', 'snapshot'].some((key) => key in row)) return true;
  return CONVERSATION.has(row.type) && (isTable(row.message) || row.subtype === 'compact_boundary');
}

function readSkill(content: unknown, restored: boolean): Item[] {
  const head = typeof content === 'string' ? SKILL_HEAD.exec(content) : null;
  if (!head) return [];
  const name = head[1]?.split(/[\\/]/).findLast(Boolean);
  const given = head.input.slice(head[0].length);
  const cut = restored && (CUT_MARK.test(given) || head.input.length === RESTORED_CHARACTERS);
  return [{ type: 'loaded', name, text: given.replace(CUT_MARK, ''), bodyOnly: true, restored, cut }];
}

function readAttachment({ type, skills, content, truncated }: Fields): Item[] {
  if (type === 'invoked_skills') return listOf(skills).flatMap((skill) => readSkill(skill.content, true));
  const file = fieldsOf(fieldsOf(content).file);
  if (type !== 'file' || typeof file.content !== 'string' || truncated || !isWholeFile(file)) return [];
  return [{ type: 'loaded', name: undefined, text: file.content, bodyOnly: false, restored: true, cut: false }];
}

function readCalls(content: unknown, replyRow: number): Item[] {
  return listOf(content).flatMap(({ type, id, name, input }): Item[] => {
    if (type === 'text' || type === 'thinking' || type === 'redacted_thinking') return [];
    if (type !== 'tool_use' || typeof id !== 'string' || typeof name !== 'string')
      return [odd('unknown_response_item')];
    return [{ type: 'call', id, kind: 'tool', tool: name, input, replyRow }];
  });
}

function readUserRow(row: Fields, replyRow: number): Item[] {
  const { content } = fieldsOf(row.message);
  const details = fieldsOf(row.toolUseResult);
  const results = listOf(content).flatMap((part): Item[] => {
    if (part.type !== 'tool_result') return [];
    if (typeof part.tool_use_id !== 'string') return [odd('unpaired_call')];
    return [
      { type: 'return', id: part.tool_use_id, kind: 'tool', decode: (tool) => decodeResult(part, details, tool) },
    ];
  });
  // A forked skill works out of sight.
  if (details.status === 'forked') results.push({ type: 'odd', code: 'unresolved_call', replyRow });
  if (results.length > 0) return results;
  const texts = textsOf(content);
  return [{ type: 'message', texts }, ...(row.isMeta === true ? texts.flatMap((text) => readSkill(text, false)) : [])];
}

export function createClaudeReader(): Reader {
  const seen = new SeenRows();
  let isSubAgent: boolean | undefined;
  let summaryDue = false;
  let reply: { id: unknown; row: number } | undefined;
  /** The rows since text last came back. A prompt that continues from any other has taken that text back. */
  let recent: Set<unknown> | undefined;

  const itemsOf = (row: Fields, number: number): Item[] => {
    if (row.type === 'attachment') return readAttachment(fieldsOf(row.attachment));
    if (row.type === 'system') {
      if (row.subtype === 'microcompact_boundary') return [odd('context_rewritten')];
      if (row.subtype !== 'compact_boundary') return [];
      summaryDue = true;
      return [{ type: 'boundary' }];
    }
    if (row.type === 'assistant') {
      const { id, content } = fieldsOf(row.message);
      // One reply spans several rows, and an early call's result can be written between them.
      if (id === undefined || id !== reply?.id) reply = { id, row: number };
      summaryDue = false;
      return readCalls(content, reply?.row ?? number);
    }
    const items = readUserRow(row, reply?.row ?? number);
    if (row.isCompactSummary === true) return summaryDue ? items : [{ type: 'boundary' }, ...items];
    const isPrompt = items[0]?.type === 'message' && row.isMeta !== true && typeof row.parentUuid === 'string';
    return isPrompt && recent && !recent.has(row.parentUuid) ? [odd('context_rewritten'), ...items] : items;
  };

  return (row, number) => {
    if (!CONVERSATION.has(row.type)) {
      // A prompt can continue from a row of bookkeeping.
      if (recent?.has(row.parentUuid)) recent.add(row.uuid);
      return [];
    }
    isSubAgent ??= row.isSidechain === true;
    // What a sub-agent reads never reaches its parent's context.
    if (isSubAgent !== (row.isSidechain === true)) return isSubAgent ? [odd('recording_gap')] : [];
    const novelty = seen.add(row);
    if (novelty === 'repeated') return [];
    const items = itemsOf(row, number);
    if (items[0]?.type === 'boundary') recent = undefined;
    else if (items.some(({ type }) => type === 'return' || type === 'loaded')) recent = new Set();
    recent?.add(row.uuid);
    if (novelty === 'new') return items;
    // The doubt must fall in the row's own window, and before any action in it.
    return items.toSpliced(items[0]?.type === 'boundary' ? 1 : 0, 0, odd('old_row'));
  };
}
