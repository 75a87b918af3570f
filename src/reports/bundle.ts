import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportBundle, serialise } from '../evidence/bundle/export.ts';
import type { Store } from '../evidence/store.ts';
import { CrashtestError } from '../system/errors.ts';
import { packageRoot, packageVersion } from '../system/paths.ts';
import { RIGS } from '../verify/rigs.ts';

const SLOT = '<script id="bundle" type="application/octet-stream">';

/** What `export` would write for a record, unsigned. */
export async function bundleBytes(store: Store, id: string): Promise<Buffer> {
  return Buffer.from(serialise(await exportBundle(store, id, { rigs: RIGS, madeBy: packageVersion() })));
}

/** One file that verifies and shows a record with no server. Base64 keeps any agent's text from ending the element. */
export async function htmlReport(store: Store, id: string): Promise<string> {
  const bytes = await bundleBytes(store, id);
  const page = viewer();
  const at = page.indexOf(SLOT) + SLOT.length;
  return page.slice(0, at) + bytes.toString('base64') + page.slice(at);
}

function viewer(): string {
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
