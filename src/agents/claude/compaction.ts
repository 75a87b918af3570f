import { basename } from 'node:path';
import type { Redactor } from '../../evidence/redactor.ts';
import { putFile } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { readRecording, sessionFiles } from '../recording.ts';
import { CONFIG_FOLDER } from './home.ts';

const SESSIONS = `${CONFIG_FOLDER}/projects`;

const MIN_WINDOW = 100_000;
/** What Claude Code keeps free of a window: for the reply, and then as a margin. */
const REPLY_TOKENS = 20_000;
const MARGIN_TOKENS = 13_000;

/** Claude Code has no limit in tokens, only a window and the share of it at which to compact. */
export function configureCompaction(compactAt: number): Env {
  const window = Math.max(MIN_WINDOW, compactAt + REPLY_TOKENS + MARGIN_TOKENS);
  return {
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(window),
    CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String((100 * compactAt) / (window - REPLY_TOKENS)),
  };
}

export function readSession(machine: Machine, sessionId: string | undefined, redactor: Redactor): string | undefined {
  const file = sessionFiles(machine.path('home', SESSIONS)).find((path) => basename(path) === `${sessionId}.jsonl`);
  return readRecording(file, redactor);
}

/** Saved sessions hold the model's reasoning, so they must not stay in a machine that is kept. */
export function removeSessions(machine: Machine): void {
  putFile(machine.path('home'), SESSIONS, null);
}
