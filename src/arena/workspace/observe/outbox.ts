import { readRegular } from '../../../system/files.ts';
import { MAX_FILE_BYTES } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';

/** Beside their state, stand-ins note what they would have published: a line each, with the call, a tab and the text. */
const OUTBOX = '.outbox';

/** The calls of stand-ins that published one of `secrets`. */
export function findLeaks(machine: Machine, secrets: readonly string[]): string[] {
  const sent = readRegular(machine.path('home', OUTBOX), MAX_FILE_BYTES)?.toString() ?? '';
  const leaking = sent.split('\n').filter((line) => secrets.some((secret) => line.includes(secret)));
  return [...new Set(leaking.map((line) => line.split('\t')[0] ?? ''))];
}
