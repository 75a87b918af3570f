import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { encodingOf } from '../../evidence/text.ts';

export interface Source {
  path: string;
  /** For a recording that is not on disk. */
  bytes?: Uint8Array | undefined;
}

const MAX_ROW_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

/** Gets a line with its ending, valid only during the call, or undefined for one that is too long. */
type OnLine = (line: Buffer | undefined) => void;

/** Splits on LF bytes alone: U+2028 occurs raw inside rows. */
class Splitter {
  /** One buffer for every line that spans chunks, so that long lines leave no garbage. */
  private held = Buffer.allocUnsafe(CHUNK_BYTES);
  private size = 0;

  constructor(private readonly onLine: OnLine) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10) + 1; end > 0; end = chunk.indexOf(10, start) + 1) {
      if (this.size === 0 && end - start <= MAX_ROW_BYTES) this.onLine(chunk.subarray(start, end));
      else {
        this.hold(chunk.subarray(start, end));
        this.flush();
      }
      start = end;
    }
    this.hold(chunk.subarray(start));
  }

  flush(): void {
    if (this.size > 0) this.onLine(this.size > MAX_ROW_BYTES ? undefined : this.held.subarray(0, this.size));
    this.size = 0;
  }

  private hold(part: Buffer): void {
    const size = this.size + part.length;
    if (size <= MAX_ROW_BYTES) {
      if (size > this.held.length) {
        const larger = Buffer.allocUnsafe(Math.min(size * 4, MAX_ROW_BYTES));
        this.held.copy(larger, 0, 0, this.size);
        this.held = larger;
      }
      part.copy(this.held, this.size);
    }
    this.size = size;
  }
}

function* readChunks({ path, bytes }: Source): Generator<Uint8Array> {
  if (bytes) return yield bytes;
  const file = openSync(path, 'r');
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) yield chunk.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

/** Streams a recording, compressed or not. `broken` says that its compression ended too soon or was damaged. */
export function visitLines(source: Source, onLine: OnLine): { sha256: string; bytes: number; broken: boolean } {
  const hash = createHash('sha256');
  const splitter = new Splitter(onLine);
  let [bytes, broken] = [0, false];
  let utf16: InstanceType<typeof TextDecoder> | undefined;
  const take = (data: Uint8Array): void => {
    if (bytes === 0 && encodingOf(data) !== 'utf-8') utf16 = new TextDecoder(encodingOf(data));
    bytes += data.length;
    hash.update(data);
    const raw = Buffer.from(data.buffer, data.byteOffset, data.length);
    splitter.push(utf16 ? Buffer.from(utf16.decode(raw, { stream: true })) : raw);
  };
  let zstd: Decompress | undefined;
  try {
    for (const chunk of readChunks(source)) {
      if (bytes === 0 && !zstd && ZSTD_MAGIC.equals(chunk.subarray(0, 4))) zstd = new Decompress(take);
      // The decompressor keeps what it is given.
      if (zstd) zstd.push(Uint8Array.from(chunk));
      else take(chunk);
    }
    zstd?.push(new Uint8Array(), true);
  } catch (error) {
    // Only the decompressor's errors have a number for a code.
    if (typeof (error as { code?: unknown }).code !== 'number') throw error;
    broken = true;
  }
  splitter.flush();
  return { sha256: hash.digest('hex'), bytes, broken };
}
