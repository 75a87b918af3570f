import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from '../../system/files.ts';
import { learnRecords } from '../learn-stored.ts';
import { Redactor } from '../redactor.ts';
import { Store } from '../store.ts';
import { type ExportOptions, exportBundle } from './export.ts';
import { type Bundle, unpackBlob } from './format.ts';
import { textsOf } from './texts.ts';

/**
 * Exports a verified bundle again if it holds secrets that the release which made it did not know. The copy has no
 * signature, so any other bundle is given back as it is.
 */
export async function maskAgain(bundle: Bundle, options: ExportOptions): Promise<Bundle> {
  const bodies = bundle.records.flatMap(({ events }) => events.map(({ body }) => body));
  const blobs = new Map(Object.entries(bundle.blobs).map(([hash, blob]) => [hash, unpackBlob(blob) ?? Buffer.of()]));
  const redactor = new Redactor();
  redactor.spare(bodies.flatMap(options.rigs.madeUp));
  const credentialFiles = learnRecords(redactor, bodies, blobs);
  if (credentialFiles.size === 0 && redactor.foundIn(textsOf(bodies, blobs.values())).size === 0) return bundle;
  const home = mkdtempSync(join(tmpdir(), 'crashtest-export-'));
  const store = new Store(home);
  try {
    store.import([bundle]);
    return await exportBundle(store, bundle.subject, options);
  } finally {
    store.close();
    removeTree(home);
  }
}
