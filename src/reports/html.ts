import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { packageRoot } from '../system/paths.ts';

const SLOT = '<script id="bundle" type="application/octet-stream">';

/** One file that verifies and shows a bundle with no server. Base64 keeps any agent's text from ending the element. */
export function htmlReport(bundle: Uint8Array): string {
  const page = readViewer();
  const at = page.indexOf(SLOT) + SLOT.length;
  return page.slice(0, at) + Buffer.from(bundle).toString('base64') + page.slice(at);
}

function readViewer(): string {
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
