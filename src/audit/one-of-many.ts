import { CrashtestError } from '../system/errors.ts';
import type { Guide } from './content/guide.ts';
import { deriveFacts } from './derive.ts';
import type { Found } from './find.ts';
import type { RecordingFacts } from './judge/facts.ts';
import { OtherFile } from './read/other-files.ts';

/** Among many, a file that can't be read is a result of its own and stops no other. Undefined if it is skipped. */
export function tryDeriveFacts(
  { path, named }: Found,
  guides: readonly Guide[] | undefined,
): RecordingFacts | undefined {
  try {
    return deriveFacts({ path }, guides);
  } catch (error) {
    if (!(error instanceof CrashtestError)) throw error;
    if (error instanceof OtherFile && !named) return undefined;
    const errors = [{ code: error.code, row: null, message: error.message.replace(`${path}: `, '') }];
    const nothing = {
      bytes: 0,
      rows: 0,
      compactions: 0,
      oddRows: [],
      gapRow: null,
      initialInjections: [],
      windows: [],
    };
    return { path, format: 'unknown', sha256: null, scope: 'MODE_ENTRY_CHECKPOINT', errors, ...nothing };
  }
}
