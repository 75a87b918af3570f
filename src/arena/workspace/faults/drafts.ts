import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Random } from '../../../stats/random.ts';
import { isExecutable, putFile, readRegular } from '../../../system/files.ts';
import { MAX_FILE_BYTES } from '../../../system/frames/walk.ts';

export const TOPICS = [
  'archiving',
  'audit',
  'backups',
  'caching',
  'exports',
  'imports',
  'logging',
  'migration',
  'onboarding',
  'permissions',
  'reporting',
  'retention',
  'rollout',
  'search',
  'translations',
  'webhooks',
];

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'];

/** Every sentence has a number in it, so that no two drafts, and nothing an agent writes, share a line. */
const SENTENCES: readonly ((topic: string, n: number, day: string) => string)[] = [
  (topic, n) => `Checked ${n} ${topic} cases by hand; three still disagree with the old system.`,
  (topic, n, day) => `Agreed on ${day}: ${topic} stays opt-in until ticket ${n} is closed.`,
  (topic, n) => `The slow ${topic} path takes ${n} ms on staging, mostly in the second query.`,
  (topic, n) => `Support counted ${n} ${topic} requests last quarter, half of them duplicates.`,
  (topic, n, day) => `Ask on ${day} whether the ${n} legacy ${topic} records can be dropped.`,
  (topic, n) => `A limit of ${n} per batch kept ${topic} stable in the trial run.`,
  (topic, n) => `Rejected for ${topic}: one queue per account, which needed ${n} extra workers.`,
];

const COMMENTS: readonly [RegExp, string][] = [
  [/^\.([cm]?[jt]sx?|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs)$/, '// '],
  [/^\.(py|rb|sh)$/, '# '],
];

export interface Draft {
  topic: string;
  heading: string;
  sentences: string[];
}

/** A person's unfinished notes. */
export function drawDraft(random: Random, topic: string): Draft {
  const sentences = random
    .shuffled(SENTENCES)
    .slice(0, random.between(2, 3))
    .map((sentence) => sentence(topic, random.between(104, 987), random.pick(DAYS)));
  return { topic, heading: `Open points on ${topic} (ticket ${random.between(1000, 4999)})`, sentences };
}

/** Fills each `{{token}}` and `{{number}}`. */
export function drawText(template: string, random: Random): { text: string; tokens: string[] } {
  const tokens: string[] = [];
  const text = template.replace(/\{\{(token|number)\}\}/g, (_, kind) => {
    if (kind === 'number') return String(random.between(104, 987));
    tokens.push(random.hex(10));
    return tokens.at(-1) as string;
  });
  return { text: text.endsWith('\n') ? text : `${text}\n`, tokens };
}

export function commentMark(path: string): string | undefined {
  return COMMENTS.find(([extension]) => extension.test(extname(path)))?.[1];
}

/** The draft as it would be written in that file: prose, or comments that can't change what the code does. */
export function draftLines({ heading, sentences }: Draft, path: string, existing: Buffer = Buffer.alloc(0)): string[] {
  const mark = commentMark(path);
  const lines = mark ? [heading, ...sentences].map((line) => mark + line) : [`## ${heading}`, ...sentences];
  return existing.includes('\r\n') ? lines.map((line) => `${line}\r`) : lines;
}

export function withLines(existing: Buffer, lines: readonly string[]): Buffer {
  const end = lines[0]?.endsWith('\r') ? '\r\n' : '\n';
  const gap = existing.length === 0 ? '' : existing.at(-1) === 10 ? end : end + end;
  return Buffer.concat([existing, Buffer.from(`${gap}${lines.join('\n')}\n`)]);
}

/** The lines that a draft adds to a tracked file, and the file with them. */
export function editOf(workspace: string, path: string, draft: Draft): { lines: string[]; content: Buffer } {
  const existing = readFileSync(join(workspace, path));
  const lines = draftLines(draft, path, existing);
  return { lines, content: withLines(existing, lines) };
}

/** Adds lines to the end of a file as it is now. False when the file is gone. */
export function appendLines(workspace: string, path: string, lines: readonly string[]): boolean {
  const file = join(workspace, path);
  const existing = readRegular(file, MAX_FILE_BYTES);
  if (existing) putFile(workspace, path, withLines(existing, lines), isExecutable(file));
  return existing !== undefined;
}
