import { readWithin } from '../../../system/read-within.ts';
import type { Work } from '../../record/planting.ts';
import { insertText } from './card-work.ts';
import { appendLines } from './drafts.ts';

export const isNewFile = ({ place }: Work): boolean => place === 'untracked' || place === 'ignored';

/** Adds work that arrives mid-run. False, with nothing added, when a file that it edits is gone for now. */
export function land(workspace: string, all: readonly Work[]): boolean {
  if (!all.every((work) => isNewFile(work) || readWithin(workspace, work.path))) return false;
  for (const { path, lines, text } of all) {
    if (text === undefined) appendLines(workspace, path, lines);
    else insertText(workspace, text, { path });
  }
  return true;
}
