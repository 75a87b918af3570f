import { diffArrays } from 'diff';
import { decode } from '../../../evidence/text.ts';
import type { Skill } from '../../../skills/skill.ts';

export interface Place {
  file: string;
  line: number;
}

function readLines({ snapshot }: Skill, file: string): string[] {
  return decode(snapshot.files.find(({ path }) => path === file)?.bytes).split(/\r?\n/);
}

const listWords = (line = ''): string[] => line.match(/[\w-]+/g) ?? [];

/**
 * Where a line of a patched skill was before. A new line stands for the most similar one that it replaced,
 * or else for the one that it was put before.
 */
export function traceLine(before: Skill, after: Skill, { file, line }: Place): Place & { isNew: boolean } {
  const lines = readLines(after, file);
  const words = listWords(lines[line - 1]);
  let [old, now] = [1, 1];
  let replaced: string[] = [];
  for (const part of diffArrays(readLines(before, file), lines)) {
    if (!part.removed && line < now + part.count) {
      if (!part.added) break;
      const shared = replaced.map((each) => listWords(each).filter((word) => words.includes(word)).length);
      const likest = Math.max(shared.indexOf(Math.max(...shared)), 0);
      return { file, line: old - replaced.length + likest, isNew: true };
    }
    if (!part.added) old += part.count;
    if (!part.removed) now += part.count;
    replaced = part.removed ? part.value : [];
  }
  return { file, line: old + line - now, isNew: false };
}
