import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packReport } from '../evidence/bundle/report.ts';
import { CrashtestError } from '../system/errors.ts';
import { packageRoot } from '../system/paths.ts';

/** One file that verifies and shows a bundle with no server. */
export function htmlReport(bundle: Uint8Array): string {
  return packReport(readViewer(), bundle);
}

export function readViewer(): string {
  const file = join(packageRoot(), 'dist', 'viewer.html');
  try {
    return readFileSync(file, 'utf8');
  } catch (cause) {
    throw new CrashtestError('not-built', 'The viewer has not been built.', {
      file,
      next: 'Run `npm run build`.',
      cause,
    });
  }
}
