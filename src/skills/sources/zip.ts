import { isUtf8 } from 'node:buffer';
import { constants, realpathSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { count, MAX_LINK_BYTES, MAX_SOURCE_ENTRIES } from '../limits.ts';
import { Archive, type Member } from './archive.ts';
import type { Source } from './tree.ts';

const UTF8_FLAG = 0x800;

export async function openZip(file: string, signal: AbortSignal | undefined): Promise<Source> {
  const shown = resolve(file);
  const tree = new Archive();
  let zip: ZipFile | undefined;
  try {
    // Names are decoded here, because yauzl gives up on the whole zip at the first bad one.
    zip = await yauzl.openPromise(file, { autoClose: false, decodeStrings: false, validateEntrySizes: true });
    if (zip.entryCount > MAX_SOURCE_ENTRIES) throw new Error(`it has more than ${count(MAX_SOURCE_ENTRIES)} entries`);
    for await (const entry of zip.eachEntry()) {
      signal?.throwIfAborted();
      const name = readName(entry);
      tree.add(name, await toMember(zip, entry, name, join(shown, name)));
    }
  } catch (cause) {
    zip?.close();
    signal?.throwIfAborted();
    throw new CrashtestError('bad-zip', `This is not a readable zip: ${messageOf(cause).replace(/\.$/, '')}.`, {
      file: shown,
      next: 'Download or pack it again.',
      cause,
    });
  }
  return {
    tree,
    root: '/',
    rootName: parse(file).name,
    rootIsUnnamed: true,
    label: (route) => join(shown, route),
    pinned: file,
    localPath: realpathSync(file),
    onDisk: false,
    close: () => zip.close(),
  };
}

/** Many packers write UTF-8 without the flag, and CP437 text is almost never valid UTF-8 by chance. */
function readName(entry: Entry): string {
  const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0;
  return yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
}

async function toMember(zip: ZipFile, entry: Entry, name: string, label: string): Promise<Member> {
  const mode = entry.externalFileAttributes >>> 16;
  const type = mode & constants.S_IFMT;
  const size = entry.uncompressedSize;
  const read = (): Promise<Buffer> => unpack(zip, entry, label);
  if (name.endsWith('/') || type === constants.S_IFDIR) return { kind: 'folder' };
  if (type === constants.S_IFLNK) {
    // A link whose target can't be read is reported as dangling.
    return { kind: 'link', target: size > MAX_LINK_BYTES ? '' : await read().then(String, () => '') };
  }
  if (type !== 0 && type !== constants.S_IFREG) return { kind: 'special' };
  return { kind: 'file', size, executable: (mode & 0o100) !== 0, read };
}

async function isBlank(zip: ZipFile, entry: Entry): Promise<boolean> {
  try {
    const raw = await zip.openReadStreamPromise(entry, { decodeFileData: false });
    return entry.compressedSize > 0 && (await raw.every((chunk: Buffer) => chunk.every((byte) => byte === 0)));
  } catch {
    return false;
  }
}

async function unpack(zip: ZipFile, entry: Entry, file: string): Promise<Buffer> {
  if (entry.isEncrypted()) {
    throw new CrashtestError('encrypted-zip', 'The file is encrypted.', {
      file,
      next: 'Unpack the zip with its password, and pass the folder.',
    });
  }
  try {
    // yauzl ends the stream at the first byte over the declared size, but leaves the checksum to its caller.
    const bytes = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray());
    if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
    return bytes;
  } catch (cause) {
    if (await isBlank(zip, entry)) {
      throw new CrashtestError(
        'blank-zip-entry',
        'The file holds only zeros, as an upload keeps one that it leaves out.',
        {
          file,
          next: 'Pass the original zip or folder.',
        },
      );
    }
    const reason = messageOf(cause).replace(
      /^too many bytes.*/,
      'it is larger than its declared size, as in a zip bomb',
    );
    throw new CrashtestError('bad-zip-entry', `The file can't be unpacked: ${reason}.`, {
      file,
      next: 'Pack the skill again as an ordinary deflate zip.',
      cause,
    });
  }
}
