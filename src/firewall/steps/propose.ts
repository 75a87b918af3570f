import { resolve } from 'node:path';
import { propose } from '../../evidence/approvals.ts';
import { readNamed } from '../../evidence/bundle/file.ts';
import { decode, encodingOf } from '../../evidence/text.ts';
import { realPath, statOf } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { type ModelChoice, makeFallback, review } from '../advisory.ts';
import { buildPatch } from '../build-patch.ts';
import { checkBase, checkDrift } from '../drift.ts';
import { Refusal } from '../refusal.ts';
import { buildRedTree, commitStep, type FixContext, requirePart, runStep } from '../session.ts';
import { readFix } from '../state.ts';

const MAX_PATCH_BYTES = 1024 * 1024;

/** The patch as git wrote it, before an editor or a shell added a BOM, UTF-16 or CRLF, or took the last newline. */
function normalisePatch(raw: Uint8Array): Buffer {
  // Latin-1 keeps every byte, so a patch to a file in a legacy encoding survives.
  const bytes = Buffer.from(encodingOf(raw) === 'utf-8' ? raw : Buffer.from(decode(raw))).toString('latin1');
  const text = bytes.replace(/^\xef\xbb\xbf/, '');
  const plain = /^(diff --git|\+\+\+) .*\r\n/m.test(text) ? text.replaceAll('\r\n', '\n') : text;
  return Buffer.from(plain.endsWith('\n') ? plain : `${plain}\n`, 'latin1');
}

export function proposePatch(context: FixContext, file: string): Promise<string> {
  return runStep(context, 'propose', ['locked', 'proposed', 'approved'], async (at) => {
    const { store, fix, mirror } = at;
    const full = resolve(context.cwd, file);
    const raw = readNamed(full, 'the patch');
    if (raw.length > MAX_PATCH_BYTES) {
      throw new Refusal('bad-patch', 'The patch is over 1 MB, which nobody could review.', 'Split the fix.');
    }
    const bytes = normalisePatch(raw);
    checkBase(mirror, fix.opened);
    const red = await buildRedTree(at);
    const built = await buildPatch(mirror, red, bytes, fix.opened, requirePart(fix.locked).test.path);
    await checkDrift(mirror, fix, red);
    const [hash, real] = [sha256(bytes), realPath(full)];
    const source =
      real && !full.startsWith('/dev/') && statOf(real)?.isFile() ? { file: full, hash: sha256(raw) } : null;
    const title = built.changes.map(({ path }) => path).join(', ');
    commitStep(store, fix, () => {
      const proposal = propose(store, { kind: 'fix-patch', title, parent: fix.id, scope: fix.id, bytes, events: [] });
      return [
        { type: 'patch-offered', proposal, hash, ...built, source },
        { type: 'advised', hash, advisory: makeFallback('No model was asked. `crashtest fix advise` asks one.') },
      ];
    });
  });
}

/** Stores a model's review beside the patch. It moves no stage. */
export function advisePatch(context: FixContext, choice: ModelChoice): Promise<string> {
  return runStep(context, 'advise', ['proposed', 'approved'], async (at) => {
    const patch = requirePart(at.fix.patch);
    const advisory = await review(at, patch, choice);
    // A person may have approved while the model was thinking.
    const now = readFix(at.store, at.fix.id);
    commitStep(at.store, now.patch?.hash === patch.hash ? now : at.fix, () => [
      { type: 'advised', hash: patch.hash, advisory },
    ]);
  });
}
