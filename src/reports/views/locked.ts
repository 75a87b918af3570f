import { createTwoFilesPatch } from 'diff';
import type { Records } from '../../evidence/record.ts';
import { decode, encodingOf } from '../../evidence/text.ts';
import { lockedFiles, testFiles } from '../../firewall/locked-files.ts';
import type { Locked, LockedFile, LockedTest } from '../../firewall/record.ts';
import { isCode, namedTests } from '../../firewall/rules/kept.ts';
import { failingBefore, redOf } from '../../firewall/rules/results.ts';
import type { Scope } from '../../firewall/rules/scope.ts';

export interface LockedFileView extends Pick<LockedFile, 'path' | 'hash'> {
  /** A fixture, which may be a helper, is not run. */
  role: 'test' | 'fixture';
  change: 'new' | 'changed' | 'unchanged';
  bytes: number;
  /** A new file's text, or a changed one's diff from the base. Null if it is binary or unchanged. */
  text: string | null;
}

export interface LockedView extends LockedTest {
  /** The text of the first test file. */
  source: string;
  files: LockedFileView[];
  red: { name: string; message: string }[];
  /** How many of the files' tests passed at the base. */
  oldPassed: number;
  /** The old tests that failed at the base, and may go on failing. */
  oldFailing: string[];
}

const isBinary = (bytes: Uint8Array): boolean => encodingOf(bytes) === 'utf-8' && bytes.includes(0);

function fileView(records: Records, { path, hash, before }: LockedFile, role: LockedFileView['role']): LockedFileView {
  const [now, old] = [records.blob(hash) ?? new Uint8Array(), before ? records.blob(before) : undefined];
  const change = before === undefined ? 'new' : before === hash ? 'unchanged' : 'changed';
  const view = { path, hash, role, change, bytes: now.length } as const;
  // A NUL in a comment must not hide code from the approver.
  const isHidden = isBinary(now) && role === 'fixture' && !isCode(path);
  if (change === 'unchanged' || isHidden) return { ...view, text: null };
  const diff = old && createTwoFilesPatch(path, path, decode(old), decode(now), '', '', { maxEditLength: 3000 });
  return { ...view, text: diff?.includes('\n@@') ? diff.slice(diff.indexOf('\n@@') + 1) : decode(now) };
}

export function lockedView(records: Records, locked: Locked, scope: Scope): LockedView {
  const { test, baseline } = locked;
  const runCount = testFiles(test).length;
  return {
    ...test,
    source: decode(records.blob(test.hash)),
    files: lockedFiles(test).map((file, at) => fileView(records, file, at < runCount ? 'test' : 'fixture')),
    red: redOf(locked, scope).map(({ name, message = '' }) => ({ name, message })),
    oldPassed: namedTests(baseline).filter(({ status }) => status === 'passed').length,
    oldFailing: failingBefore(locked).map(({ name }) => name),
  };
}
