import { basename } from 'node:path';
import { isMap, isScalar, isSeq, parseDocument, YAMLSeq } from 'yaml';
import type { ClassOverride } from '../../../skills/commands/command.ts';
import { diffFiles } from '../diff.ts';
import { decodeForPatch, type PlainFiles } from '../patch.ts';

export type Entry = ClassOverride & { skill: string };

/** The project's file as the only file of a folder, which is what a patch is made for. */
export const asFolder = (file: string, bytes: Uint8Array | undefined): PlainFiles =>
  new Map(bytes && [[basename(file), { bytes, executable: false }]]);

/** A patch that replaces the earlier readings of `skills` with `entries`. Empty when that changes nothing. */
export function diffReadings(
  file: string,
  before: Uint8Array | undefined,
  skills: readonly string[],
  entries: readonly Entry[],
): string {
  const text = before ? decodeForPatch(file, before) : 'version: 1\n';
  const document = parseDocument(text);
  const listed = document.get('commands', true);
  const commands = isSeq(listed) ? listed : new YAMLSeq();
  const earlier = commands.items.filter(
    (item) => isMap(item) && item.has('cites') && skills.includes(String(item.get('skill'))),
  );
  if (JSON.stringify(earlier) === JSON.stringify(entries)) return '';
  const kept = commands.items.filter((item) => !earlier.includes(item));
  commands.items = [...kept, ...entries.map((entry) => document.createNode(entry))];
  commands.flow = false;
  // A comment under an empty key belongs to its null, which is about to go.
  if (isScalar(listed)) commands.commentBefore = listed.comment ?? listed.commentBefore ?? null;
  document.set('commands', commands);
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const after =
    (text.startsWith('\uFEFF') ? '\uFEFF' : '') + (text.includes('\r\n') ? written.replace(/\r?\n/g, '\r\n') : written);
  return diffFiles(asFolder(file, before), asFolder(file, Buffer.from(after)));
}
