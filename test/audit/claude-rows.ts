import { BODY, ENTRY } from './support.ts';

let count = 0;
export const row = (type, fields) => ({ type, sessionId: 's', uuid: `u${++count}`, ...fields });
export const user = (content, more = {}) => row('user', { message: { role: 'user', content }, ...more });
const based = (body) => `Base directory for this skill: /skills/tidy\n\n${body}`;
export const loaded = (body = BODY) => user([{ type: 'text', text: based(body) }], { isMeta: true });
export const restored = (body) =>
  row('attachment', { attachment: { type: 'invoked_skills', skills: [{ content: based(body) }] } });
export const compacted = () => [
  row('system', { subtype: 'compact_boundary' }),
  user('So far.', { isCompactSummary: true }),
];
export const CUT = `${BODY.slice(0, 50)}\n\n[... skill content truncated for compaction]`;

export function use(name, input, content, { reply = `m${++count}`, details = {}, ...more } = {}) {
  const id = `t${++count}`;
  return [
    row('assistant', { message: { id: reply, content: [{ type: 'tool_use', id, name, input }] }, ...more }),
    user([{ type: 'tool_result', tool_use_id: id, content }], { toolUseResult: details, ...more }),
  ];
}
export const numbered = (text, label = (n) => `${n}\t`) =>
  text
    .split('\n')
    .map((line, index) => label(index + 1) + line)
    .join('\n');
export const read = (text = numbered(ENTRY), more?) => use('Read', { file_path: '/skills/tidy/SKILL.md' }, text, more);
export const edit = (more?) => use('Edit', {}, 'Done.', more);
