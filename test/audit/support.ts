import { join } from 'node:path';
import { createGuides } from '../../src/audit/audit.ts';
import { deriveFacts } from '../../src/audit/derive.ts';
import { judgeRecording } from '../../src/audit/judge/judge.ts';
import { checkManifest } from '../../src/audit/manifest/review.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { folderWith } from '../support/files.ts';

export const HEAD = '---\nname: tidy\ndescription: Keeps the tree tidy.\n---\n';
export const BODY = `# Rules of the tree

Never remove a colleague's "draft" from <notes>/café, whatever it holds.
Match C:\\new\\table and \\d+ exactly as they are written here.
Run the whole suite before you say that the work is done.
`;
export const ENTRY = HEAD + BODY;
export const STEP =
  'First, list what has changed since the last release.\nThen write one line for each change that users see.\n';

export const size = (text) => Buffer.byteLength(text);
export const jsonl = (rows) => rows.map((row) => (typeof row === 'string' ? row : `${JSON.stringify(row)}\n`)).join('');

export const item = (payload) => ({ type: 'response_item', payload });
export const META = { type: 'session_meta', payload: { id: 'thread' } };
export const COMPACTED = { type: 'compacted', payload: { message: 'So far.' } };
export const message = (text) => item({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
export const injected = (text = ENTRY, name = 'tidy') =>
  message(`<skill>\n<name>${name}</name>\n<path>/s/SKILL.md</path>\n${text}\n</skill>`);

export const call = (call_id, cmd) =>
  item({ type: 'function_call', name: 'exec_command', call_id, arguments: JSON.stringify({ cmd }) });
export const output = (call_id, texts) => {
  const blocks = [texts].flat().map((text) => (typeof text === 'string' ? { type: 'input_text', text } : text));
  return item({ type: 'function_call_output', call_id, output: blocks });
};

let calls = 0;
export function step(cmd, texts) {
  const id = `call_${++calls}`;
  return [call(id, cmd), output(id, texts)];
}
export const read = (texts = ENTRY) => step('cat /skills/tidy/SKILL.md', texts);
export const act = () => step('npm test', 'ok');

export const result = (text, more = {}) => JSON.stringify({ output: text, exit_code: 0, ...more });

/** Audits rows with no manifest. `entry: null` takes the skill from the recording. */
export function derived(rows, { entry = ENTRY, require = [], allowMixed = false } = {}) {
  const bytes = Buffer.isBuffer(rows) ? rows : Buffer.from(jsonl(rows.flat()));
  const files = new Map([
    ['SKILL.md', { bytes: Buffer.from(entry ?? '') }],
    ['step.md', { bytes: Buffer.from(STEP) }],
  ]);
  const guides = entry === null ? undefined : createGuides({ name: 'tidy', files }, require);
  return judgeRecording(deriveFacts({ path: 'test', bytes }, guides), allowMixed);
}

/** One window: a compaction, the rows, and then task work. */
export const around = (rows, options?) => derived([META, COMPACTED, ...rows, act()], options);

/** A claim that `block` holds bytes `from` to `to` of a file, at offset `at`. */
export function claim(file, { block = 0, at = 0, from = 0, to = size(file === 'entry' ? ENTRY : STEP) } = {}) {
  return { file, block, output_range: [at, at + to - from], source_range: [from, to] };
}

/**
 * Audits one window by a manifest. Each of `responses` is `[texts, ...claims]`, and a governed call follows them.
 * `step` is the policy under which the second file is required. `edit` may change the manifest.
 */
export function reviewed(responses, { step: policy, entry = ENTRY, first = META, before = [], edit = () => {} } = {}) {
  const exchanges = responses.map(([texts], n) => [call(`r${n}`, 'read'), output(`r${n}`, texts)]);
  const rows = [first, COMPACTED, ...exchanges.flat(), ...before, call('act', 'work'), output('act', 'ok')];
  const bound = (row) => ({ row, row_sha256: sha256(jsonl([rows[row - 1]])) });
  const requirements = [{ file: 'entry', policy: 'whole_standalone' }, ...(policy ? [{ file: 'step', policy }] : [])];
  const manifest = {
    schema_version: 1,
    raw_sha256: sha256(jsonl(rows)),
    review: { reviewer: 'test', complete: true },
    assessment_scope: 'CURRENT_STEP_RECOVERY',
    files: [
      { id: 'entry', path: 'SKILL.md', sha256: sha256(entry), role: 'mode_entry' },
      { id: 'step', path: 'step.md', sha256: sha256(STEP), role: 'guidance' },
    ],
    boundaries: [{ ...bound(2), kind: 'native_compacted', requirements }],
    calls: rows.flatMap(({ payload }, index) => {
      if (payload?.type !== 'function_call') return [];
      const disposition = payload.call_id === 'act' ? 'governed' : 'incidental';
      return { ...bound(index + 1), call_id: payload.call_id, disposition, reason: 'test' };
    }),
    reads: responses.flatMap(([, ...claims], n) => {
      const { row, row_sha256 } = bound(4 + 2 * n);
      return claims.map((each) => ({ call_id: `r${n}`, return_row: row, return_sha256: row_sha256, ...each }));
    }),
  };
  edit(manifest, bound);
  const folder = folderWith({ 'SKILL.md': entry, 'step.md': STEP, 'm.json': JSON.stringify(manifest) });
  const source = { path: 'test', bytes: Buffer.from(jsonl(rows)) };
  return judgeRecording(checkManifest(source, join(folder, 'm.json'), undefined), false);
}
