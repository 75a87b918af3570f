import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Store } from '../../evidence/store.ts';
import { decodeText } from '../../evidence/text.ts';
import { inPrivateCopy } from '../../skills/private-copy.ts';
import type { Skill } from '../../skills/skill.ts';
import { runEditor } from '../../system/editor.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { putFile, readRegular } from '../../system/files.ts';
import { diffFiles } from './diff.ts';
import { forkSkill, toPlainFiles } from './fork.ts';
import { badPatch, MAX_PATCH_BYTES } from './patch.ts';

/** A patch file, or standard input for `-`, as its author meant it. */
export function readPatch(file: string): string {
  let bytes: Buffer;
  try {
    if (file !== '-' && statSync(file).size > MAX_PATCH_BYTES) throw new Error('it is over 1 MB');
    bytes = readFileSync(file === '-' ? 0 : file);
  } catch (cause) {
    throw new CrashtestError('bad-patch', `Could not read the patch: ${messageOf(cause)}.`, {
      file,
      next: 'Check the path.',
      cause,
    });
  }
  // Git colours even a redirected diff when it is set to `always`.
  if (bytes[0] === 0x1b) bytes = Buffer.from(stripVTControlCharacters(bytes.toString()));
  const [exact, plain] = [bytes.toString(), decodeText(bytes)];
  // Carriage returns on the headers too came from an editor. On other lines alone, they are the skill's own.
  if (exact.includes('\r') && /^\+\+\+ [^\r\n]*\n/m.test(exact)) return exact;
  // A page or a chat wraps a patch in a fence.
  const unfenced = /^\s*(`{3,})\w*\n(.*\n)\1\s*$/s.exec(plain)?.[2] ?? plain;
  return unfenced.endsWith('\n') ? unfenced : `${unfenced}\n`;
}

/** Opens one file of a private copy in the user's editor, and gives what they changed. */
export function repairByEditor(store: Store, skill: Skill, path: string): Promise<string> {
  return inPrivateCopy(skill.snapshot, skill.folder, async (copy) => {
    const { editor, exitCode } = await runEditor(join(copy, path));
    const before = toPlainFiles(skill.snapshot);
    const bytes = readRegular(join(copy, path), 16 * MAX_PATCH_BYTES);
    const file = before.get(path);
    const patch = bytes && file ? diffFiles(before, new Map(before).set(path, { ...file, bytes })) : '';
    if (patch === '') {
      throw badPatch(
        `The editor (${editor}) changed nothing${exitCode ? `, and exited with ${exitCode}` : ''}.`,
        'Set EDITOR to one that waits until you close the file, such as "code --wait".',
      );
    }
    try {
      if (exitCode !== 0) throw badPatch(`The editor exited with ${exitCode}.`, 'Nothing was proposed.');
      await forkSkill(skill, patch);
      return patch;
    } catch (error) {
      throw keepEdit(store, skill, patch, error);
    }
  });
}

/** Saves an edit that `error` kept from being proposed, and says so in that. */
export function keepEdit(store: Store, skill: Skill, patch: string, error: unknown): unknown {
  const draft = `drafts/${skill.folder}-${Date.now()}.patch`;
  putFile(store.home, draft, patch);
  if (error instanceof Error) error.message += ` Your edit is kept in ${join(store.home, draft)}, for --patch.`;
  return error;
}
