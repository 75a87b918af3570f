import type { TrialOpened } from '../../../arena/record/events.ts';
import type { ListedFile } from '../../../arena/repair/patch.ts';
import type { BlobReader } from '../../../evidence/record.ts';
import { decode, encodingOf } from '../../../evidence/text.ts';
import { memoizeByText } from '../../../system/memoize.ts';
import type { FileRow, FileView } from './types.ts';

const MAX_BYTES = 2 * 1024 * 1024;
const MAX_LINES = 20_000;
const MAX_LINE_CHARS = 5000;
const SNIFFED_BYTES = 8000;

const PROSE = /\.(?:md|mdc|mdx|markdown|txt|rst)$/i;
const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/i;

export type FileText = Pick<FileView, 'lines' | 'note'>;

/** The files that a trial was given. Each is read only when asked for. */
export interface Snapshot {
  entry: string;
  files: Pick<FileRow, 'path' | 'role' | 'beside'>[];
  has(path: string): boolean;
  read(path: string): FileText;
}

export function openSnapshot(skill: NonNullable<TrialOpened['skill']>, blob: BlobReader): Snapshot {
  const listing = JSON.parse(decode(blob(skill.files)) || '[]') as ListedFile[];
  const entry = skill.entry ?? listing.find(({ path }) => /^skill\.md$/i.test(path))?.path ?? 'SKILL.md';
  const blobs = new Map(listing.map((file) => [file.path, file.blob]));
  const findRole = ({ path, executable }: ListedFile): FileRow['role'] => {
    if (path === entry) return 'entry';
    if (PROSE.test(path)) return 'text';
    return executable || SCRIPT.test(path) ? 'script' : 'other';
  };
  const files = listing.map((file) => ({ path: file.path, role: findRole(file), beside: file.beside === true }));
  return {
    entry,
    files: blobs.has(entry) ? files : [{ path: entry, role: 'entry', beside: false }, ...files],
    has: (path) => path === entry || blobs.has(path),
    read: memoizeByText((path) => {
      const hash = blobs.get(path);
      return readText(path, hash === undefined ? undefined : blob(hash));
    }),
  };
}

function readText(path: string, bytes: Uint8Array | undefined): FileText {
  if (!bytes) return { lines: [], note: 'Its text is not in this record.' };
  if (encodingOf(bytes) === 'utf-8' && bytes.subarray(0, SNIFFED_BYTES).includes(0)) {
    return { lines: [], note: `It is a binary file of ${bytes.length.toLocaleString('en')} bytes.` };
  }
  // Markdown also ends a line at a lone CR, and a shell does not.
  const all = decode(bytes.subarray(0, MAX_BYTES)).split(PROSE.test(path) ? /\r\n?|\n/ : /\r?\n/);
  if (all.at(-1) === '') all.pop();
  const kept = all.slice(0, MAX_LINES);
  const lines = kept.map((line) => shorten(line, MAX_LINE_CHARS));
  const notes = [
    (bytes.length > MAX_BYTES || all.length > MAX_LINES) &&
      `It is too long to show whole, and is cut at line ${lines.length.toLocaleString('en')}.`,
    kept.some(({ length }) => length > MAX_LINE_CHARS) &&
      `Lines are cut after ${MAX_LINE_CHARS.toLocaleString('en')} characters.`,
  ];
  return { lines, note: notes.filter(Boolean).join(' ') || undefined };
}

export const shorten = (text: string, room: number): string =>
  text.length > room ? `${text.slice(0, room).replace(/\p{Cs}$/u, '')}…` : text;

/** The line at which a command ends. JSON, and a quoted string in YAML, have all of one on a single line. */
export function findEnd({ file, line, text }: { file: string; line: number; text: string }, from: Snapshot): number {
  const rows = text.trimEnd().split('\n');
  if (rows.length === 1 || file.endsWith('.json')) return line;
  const last = rows.at(-1)?.trim() ?? '';
  // A block in YAML starts on the line after its key.
  const end = [line + rows.length - 1, line + rows.length].find((at) => from.read(file).lines[at - 1]?.includes(last));
  return end ?? line;
}
