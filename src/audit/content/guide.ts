import { sha256 } from '../../system/sha256.ts';
import type { Policy, Requirement } from '../judge/facts.ts';

/** A file of guidance. */
export interface Guide {
  id: string;
  skill: string;
  /** Within its skill. */
  path: string;
  entry: boolean;
  text: string;
  bytes: number;
  sha256: string;
  /** A sample of its lines, by which a near copy is known. */
  marks: string[];
  /** Known only as Claude Code loaded it, without the frontmatter. */
  bodyOnly?: boolean | undefined;
  uncertain?: boolean | undefined;
}

const MAX_MARKS = 48;
const MARK_LENGTH = { least: 12, most: 60 };

const FRONTMATTER = /^\ufeff?---[ \t]*\r?\n(?:[\s\S]*?\n)??---[ \t]*(?:\r?\n|$)/;

export const frontmatterLength = (text: string): number => FRONTMATTER.exec(text)?.[0].length ?? 0;

/** What survives any quoting or wrapping. An unbounded run would exhaust the matcher's stack. */
export const keepAlphanumeric = (text: string): string => text.replace(/[^\p{L}\p{N}]{1,4096}/gu, '');

/** What survives Claude Code's tools, which trim text and change line ends. */
export const normaliseText = (text: string): string => text.replaceAll('\r\n', '\n').trim();

function sampleLines(text: string): string[] {
  const lines = text.split('\n').map((line) => keepAlphanumeric(line).slice(0, MARK_LENGTH.most));
  const long = [...new Set(lines.filter(({ length }) => length >= MARK_LENGTH.least))];
  const step = Math.ceil(long.length / MAX_MARKS);
  return long.filter((_, index) => index % step === 0);
}

export function createGuide(given: Omit<Guide, 'bytes' | 'sha256' | 'marks'>): Guide {
  const { text } = given;
  return { ...given, bytes: Buffer.byteLength(text), sha256: sha256(text), marks: sampleLines(text) };
}

export function toRequirement(guide: Guide, policy?: Policy): Requirement {
  const { id, skill, sha256, bytes, entry, uncertain } = guide;
  const usual = entry ? 'whole_standalone' : 'explicit_chunks';
  return { file: id, skill, sha256, bytes, policy: policy ?? usual, ...(uncertain && { uncertain }) };
}

/** In bytes of `text`, how far `copy` agrees with it. */
export function countSameBytes(text: string, copy: string): number {
  let at = 0;
  while (at < text.length && text[at] === copy[at]) at += 1;
  return Buffer.byteLength(text.slice(0, at));
}
