import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readRegular, realPath, statOf } from '../../system/files.ts';
import { listFiles } from '../tree-hash.ts';
import type { AuditLog } from './record.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** A shorter answer, such as "Done.", could be in any log by chance. */
const DISTINCTIVE = 20;

/** Looks for the request and the answer in the files and folders that the user's hooks write. */
export function inspectLogs(paths: readonly string[], prompt: string, answer: string): AuditLog[] {
  const samples = [sampleOf(prompt), ...[sampleOf(answer)].filter(({ length }) => length >= DISTINCTIVE)];
  const spellings = samples.flatMap(spellingsOf);
  return paths.map((path) => {
    const real = realPath(resolve(path.replace(/^~(?=\/|$)/, () => homedir())));
    const files = !real
      ? []
      : statOf(real)?.isDirectory()
        ? listFiles(real, '').map((file) => join(real, file))
        : [real];
    const states = files.map((file) => {
      const bytes = readRegular(realPath(file) ?? file, MAX_BYTES + 1);
      if (spellings.some((text) => bytes?.includes(text))) return 'holds-text';
      return bytes && bytes.length <= MAX_BYTES ? 'clean' : 'unread';
    });
    if (states.includes('holds-text')) return { path, state: 'holds-text' };
    return { path, state: states.length === 0 || states.includes('unread') ? 'unread' : 'clean' };
  });
}

/** The start of its longest line, so that a log that clips long values is still caught. */
function sampleOf(text: string): string {
  const longest = text.split('\n').reduce((a, b) => (b.trim().length > a.length ? b.trim() : a), '');
  return [...longest].slice(0, 40).join('');
}

/** As it is, and as JSON writers escape it. */
function spellingsOf(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  return [text, json, json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)];
}
