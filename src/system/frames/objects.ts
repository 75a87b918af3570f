import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { type Inflate, inflateSync } from 'node:zlib';
import { readRegular, statOf } from '../files.ts';

/** Beyond these, starting git is quicker than reading on the main thread. */
const MAX_FILE_BYTES = 512 * 1024;
const MAX_OBJECTS = 200;
/** Trees may share subtrees, so few objects can stand for very many paths. */
const MAX_LOOKUPS = 2000;

/** Each changes which objects or parents git sees. */
const UNUSUAL_FILES = ['shallow', 'info/grafts', 'objects/info/alternates'];
const PACKED_TYPES = [undefined, 'commit', 'tree', 'blob', 'tag'];
const INDEX_HEADER_BYTES = 8 + 256 * 4;

export interface GitObject {
  type: string;
  bytes: Buffer;
}

/** Gives up on a direct read, which leaves the question to git. */
export function assertPlain(condition: unknown): asserts condition {
  if (!condition) throw new Error('Only git can read this.');
}

/** A small regular file, or undefined when nothing is there. */
export function readPlain(path: string): Buffer | undefined {
  const stat = statOf(path);
  if (!stat) return undefined;
  const bytes = stat.size <= MAX_FILE_BYTES && readRegular(path, MAX_FILE_BYTES);
  assertPlain(bytes && bytes.length === stat.size);
  return bytes;
}

/** Packs, their indexes and the index all end with the hash of what comes before. */
export function assertIntact(file: Buffer | undefined): asserts file {
  assertPlain(file && createHash('sha1').update(file.subarray(0, -20)).digest().equals(file.subarray(-20)));
}

/** Reads whole, undamaged objects of a small SHA-1 repository. It is made for one moment, so nothing goes stale. */
export class Objects {
  private readonly folder: string;
  private readonly packs: { index: Buffer; pack: Buffer }[] = [];
  private readonly known = new Map<string, GitObject>();
  private lookups = 0;

  constructor(gitDir: string) {
    this.folder = `${gitDir}/objects`;
    assertPlain(!UNUSUAL_FILES.some((file) => statOf(`${gitDir}/${file}`)));
    for (const name of readdirSync(`${this.folder}/pack`)) {
      assertPlain(/^pack-\w+\.(idx|pack|rev)$/.test(name));
      if (!name.endsWith('.idx')) continue;
      const [pack, index] = [name.replace(/idx$/, 'pack'), name].map((file) =>
        readPlain(`${this.folder}/pack/${file}`),
      );
      assertIntact(pack);
      assertIntact(index);
      assertPlain(index.readUInt32BE(4) === 2 && index.subarray(-40, -20).equals(pack.subarray(-20)));
      this.packs.push({ index, pack });
    }
  }

  /** Undefined when the repository has no such object. */
  find(id: string): GitObject | undefined {
    assertPlain(/^[0-9a-f]{40}$/.test(id) && this.known.size < MAX_OBJECTS && ++this.lookups < MAX_LOOKUPS);
    const object = this.known.get(id) ?? this.findPacked(Buffer.from(id, 'hex')) ?? this.findLoose(id);
    if (object) this.known.set(id, object);
    return object;
  }

  read(id: string, type: string): Buffer {
    const object = this.find(id);
    assertPlain(object?.type === type);
    return object.bytes;
  }

  private findPacked(id: Buffer): GitObject | undefined {
    for (const { index, pack } of this.packs) {
      const count = index.readUInt32BE(INDEX_HEADER_BYTES - 4);
      const position = (index.indexOf(id, INDEX_HEADER_BYTES) - INDEX_HEADER_BYTES) / 20;
      if (position < 0 || position >= count) continue;
      // After the ids come their checksums, and then their offsets.
      let offset = index.readUInt32BE(INDEX_HEADER_BYTES + count * 24 + position * 4);
      const type = PACKED_TYPES[(pack.readUInt8(offset) >> 4) & 7];
      assertPlain(type && Number.isInteger(position));
      while (pack.readUInt8(offset) & 0x80) offset++;
      return { type, bytes: inflate(pack.subarray(offset + 1)).bytes };
    }
    return undefined;
  }

  private findLoose(id: string): GitObject | undefined {
    const file = readPlain(`${this.folder}/${id.slice(0, 2)}/${id.slice(2)}`);
    if (!file) return undefined;
    const { bytes: whole, used } = inflate(file);
    assertPlain(used === file.length && createHash('sha1').update(whole).digest('hex') === id);
    return { type: whole.toString('latin1', 0, whole.indexOf(' ')), bytes: whole.subarray(whole.indexOf(0) + 1) };
  }
}

/** `used` is the length of the compressed stream at the start of `input`. */
function inflate(input: Buffer): { bytes: Buffer; used: number } {
  const result: unknown = inflateSync(input, { info: true, chunkSize: 2048, maxOutputLength: MAX_FILE_BYTES });
  const { buffer, engine } = result as { buffer: Buffer; engine: Inflate };
  return { bytes: buffer, used: engine.bytesWritten };
}
