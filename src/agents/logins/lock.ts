import { mkdirSync, rmdirSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, codeOf } from '../../system/errors.ts';
import { statOf } from '../../system/files.ts';

const TOUCH_MS = 2000;
const ABANDONED_MS = 60_000;
const WAIT_MS = 180_000;

/** A lock is a folder that its holder keeps touching. Claude Code's are of this kind, so it can share them. */
export async function withLocks(locks: readonly string[], work: () => Promise<void>): Promise<void> {
  const held: string[] = [];
  // Someone else may have removed a lock, here and below.
  const touch = (lock: string): void => attempt(() => utimesSync(lock, new Date(), new Date()));
  const timer = setInterval(() => held.forEach(touch), TOUCH_MS);
  try {
    for (const lock of locks) {
      await take(lock);
      held.push(lock);
    }
    await work();
  } finally {
    clearInterval(timer);
    for (const lock of held.reverse()) attempt(() => rmdirSync(lock));
  }
}

async function take(lock: string): Promise<void> {
  for (const end = Date.now() + WAIT_MS; Date.now() < end; await sleep(100)) {
    if (tryMaking(lock)) return;
    // One waiter at a time clears it, or a slower one could remove the lock that a quicker one has just taken.
    const turn = `${lock}.clearing`;
    clearIfAbandoned(turn);
    if (!isAbandoned(lock) || !tryMaking(turn)) continue;
    clearIfAbandoned(lock);
    rmdirSync(turn);
  }
  throw new Error(`another program holds ${lock}`);
}

function tryMaking(folder: string): boolean {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

function isAbandoned(folder: string): boolean {
  return Date.now() - (statOf(folder)?.mtimeMs ?? Infinity) > ABANDONED_MS;
}

function clearIfAbandoned(folder: string): void {
  if (isAbandoned(folder)) attempt(() => rmdirSync(folder));
}
