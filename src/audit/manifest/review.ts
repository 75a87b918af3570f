import { dirname } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { sha256 } from '../../system/sha256.ts';
import type { RecordingFacts } from '../judge/facts.ts';
import type { Source } from '../read/lines.ts';
import { visitRows } from '../read/rows.ts';
import { loadGuides, parseManifest, readInput } from './load.ts';
import { Reviewer } from './reviewer.ts';
import { Invalid, type Manifest } from './schema.ts';

/** The manifest's files are sought in `skill`, and then beside it. */
export function checkManifest(source: Source, file: string, skill: string | undefined): RecordingFacts {
  const bytes = readInput(file);
  if (!bytes) {
    const next = 'Check the path. A manifest is a JSON file of at most 64 MB.';
    throw new CrashtestError('unreadable', "This can't be read.", { file, next });
  }
  const rest = { manifestSha256: sha256(bytes), oddRows: [], gapRow: null, initialInjections: [], windows: [] };
  let [scanned, scope]: [ReturnType<typeof visitRows>?, Manifest['assessment_scope']?] = [];
  try {
    const manifest = parseManifest(bytes);
    const reviewer = new Reviewer(manifest, loadGuides(manifest, [...(skill ? [skill] : []), dirname(file)]));
    [scanned, scope] = [visitRows(source, reviewer), manifest.assessment_scope];
    if (scanned.sha256 !== manifest.raw_sha256)
      throw new Invalid('raw_hash_mismatch', 'This is not the recording that was reviewed. Write a new manifest.');
    const invalid = reviewer.invalid ?? reviewer.unfinished();
    if (invalid) throw invalid;
    const { list: windows, oddRows, gapRow } = reviewer.windows;
    const found = { windows, oddRows, gapRow, compactions: windows.length, initialInjections: reviewer.injections };
    return { ...scanned, ...rest, ...found, scope, errors: [] };
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    scanned ??= visitRows(source, { careful: false, visit() {} });
    const errors = [{ code: error.code, row: error.row, message: error.message }];
    return { ...scanned, ...rest, compactions: 0, scope: scope ?? 'MODE_ENTRY_CHECKPOINT', errors };
  }
}
