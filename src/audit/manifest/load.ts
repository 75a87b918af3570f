import { isUtf8 } from 'node:buffer';
import { basename, dirname, resolve } from 'node:path';
import { parseObject } from '../../agents/json.ts';
import { decodeText } from '../../evidence/text.ts';
import { readRegular, realPath } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { createGuide, type Guide } from '../content/guide.ts';
import { findFlaw } from '../read/json.ts';
import { Invalid, type Manifest, manifestSchema } from './schema.ts';

const MAX_FILE_BYTES = 64 * 1024 * 1024;

export const readInput = (path: string): Buffer | undefined => readRegular(realPath(path) ?? path, MAX_FILE_BYTES);

const manifestError = (problem: string): Invalid =>
  new Invalid('invalid_manifest', `In the manifest, ${problem}. Correct it.`);

const hasRepeats = (values: readonly unknown[]): boolean => new Set(values).size < values.length;

function checkReferences(manifest: Manifest): void {
  const { files, boundaries, calls, reads, initial_injections = [], restorations = [] } = manifest;
  const [entry, ...otherEntries] = files.filter(({ role }) => role === 'mode_entry');
  if (!entry || otherEntries.length > 0) throw manifestError('exactly one file must have the role mode_entry');
  if (hasRepeats(files.map(({ id }) => id))) throw manifestError('two files have one id');
  if (hasRepeats(boundaries.map(({ row }) => row))) throw manifestError('a boundary is listed twice');
  if (hasRepeats(calls.map(({ row, call_id }) => `${row} ${call_id}`))) throw manifestError('a call is listed twice');
  const users = [
    ...boundaries.flatMap(({ requirements }) => requirements),
    ...reads,
    ...initial_injections,
    ...restorations,
  ];
  const unknown = users.find(({ file }) => !files.some(({ id }) => id === file));
  if (unknown) throw manifestError(`no file has the id "${unknown.file}"`);
  if (boundaries.length === 0) throw new Invalid('no_boundary', 'The manifest lists no boundary. Add each one.');
  for (const { row, requirements } of boundaries) {
    if (hasRepeats(requirements.map(({ file }) => file))) throw manifestError(`row ${row} requires a file twice`);
    if (!requirements.some(({ file, policy }) => file === entry.id && policy === 'whole_standalone'))
      throw manifestError(`row ${row} must require the entry file as whole_standalone`);
    if (manifest.assessment_scope === 'MODE_ENTRY_CHECKPOINT' && requirements.length > 1)
      throw manifestError(`row ${row} requires more than the entry file, which needs the scope CURRENT_STEP_RECOVERY`);
  }
}

export function parseManifest(bytes: Buffer): Manifest {
  const text = decodeText(bytes);
  const value = parseObject(text);
  if (!value) throw new Invalid('invalid_manifest', 'The manifest is not a JSON object. Check its commas and quotes.');
  const flaw = findFlaw(text);
  if (flaw) throw new Invalid(flaw, 'The manifest gives a key twice, or is nested too deeply. Correct it.');
  const { data, error } = manifestSchema.safeParse(value);
  if (!data) throw manifestError(`${error.issues[0]?.path.join('.') || 'the top level'}: ${error.issues[0]?.message}`);
  if (!data.review.complete) {
    const message = 'The manifest has not been reviewed. Check it, then set review.reviewer and review.complete.';
    throw new Invalid('review_incomplete', message);
  }
  checkReferences(data);
  return data;
}

/** Each file is sought in the `folders` in turn, and its hash decides. */
export function loadGuides({ files }: Manifest, folders: readonly string[]): Map<string, Guide> {
  const read = files.map((file) => {
    const found = folders
      .map((folder) => resolve(folder, file.path))
      .map((place) => ({ place, bytes: readInput(place) }));
    const { place, bytes } = found.find((each) => each.bytes && sha256(each.bytes) === file.sha256) ?? {};
    if (!place || !bytes) {
      const [code, problem] = found.some((each) => each.bytes)
        ? ['file_hash_mismatch', 'has changed since the review']
        : ['file_missing', 'is not beside the manifest'];
      throw new Invalid(code, `${file.path} ${problem}. Give the folder with the reviewed version as --skill.`);
    }
    if (bytes.length === 0 || !isUtf8(bytes)) throw manifestError(`${file.path} is empty or is not UTF-8`);
    return { ...file, place, text: bytes.toString(), entry: file.role === 'mode_entry' };
  });
  const skill = basename(dirname(read.find(({ entry }) => entry)?.place ?? ''));
  return new Map(
    read.map(({ id, path, text, entry, body_only }) => [
      id,
      createGuide({ id, skill, path, entry, text, bodyOnly: body_only }),
    ]),
  );
}
