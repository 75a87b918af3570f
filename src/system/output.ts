/** Keeps the start and the end of a stream, so that a flood of output costs bounded memory. */
export class BoundedOutput {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private readonly half: number;
  private headBytes = 0;
  private tailBytes = 0;
  private dropped = 0;

  constructor(limit: number) {
    this.half = Math.ceil(limit / 2);
  }

  push(chunk: Buffer): void {
    const start = chunk.subarray(0, this.half - this.headBytes);
    if (start.length > 0) this.head.push(start);
    this.headBytes += start.length;
    if (start.length === chunk.length) return;
    this.tail.push(chunk.subarray(start.length));
    this.tailBytes += chunk.length - start.length;
    while (this.tailBytes > this.half) {
      const oldest = this.tail.shift() as Buffer;
      const cut = Math.min(oldest.length, this.tailBytes - this.half);
      if (cut < oldest.length) this.tail.unshift(oldest.subarray(cut));
      this.tailBytes -= cut;
      this.dropped += cut;
    }
  }

  bytes(): Buffer {
    const gap = this.dropped > 0 ? [Buffer.from(`\n[${this.dropped} bytes left out]\n`)] : [];
    return Buffer.concat([...this.head, ...gap, ...this.tail]);
  }
}

const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** Splits on LF alone, because U+2028 occurs raw inside JSON lines. A line over 32 MB is dropped. */
export function lineSplitter(onLine: (line: string) => void): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      if (size <= MAX_LINE_BYTES) onLine(Buffer.concat([...parts, chunk.subarray(start, end)]).toString());
      parts = [];
      size = 0;
      start = end + 1;
    }
    size += chunk.length - start;
    if (size > MAX_LINE_BYTES) parts = [];
    else parts.push(chunk.subarray(start));
  };
}

/** Passes a stream on until a line that starts with `mark`, even if that comes in pieces. */
export class MarkedStream {
  /** The rest of that line, once it has come. */
  status: string | undefined;
  private held: Buffer = Buffer.alloc(0);

  constructor(
    private readonly mark: string,
    private readonly output: BoundedOutput,
  ) {}

  push(chunk: Buffer): void {
    const bytes = Buffer.concat([this.held, chunk]);
    const at = bytes.indexOf(this.mark);
    const safe = at >= 0 ? at : Math.max(bytes.length - this.mark.length, 0);
    this.output.push(bytes.subarray(0, safe));
    this.held = bytes.subarray(safe);
    const end = at >= 0 ? this.held.indexOf(10) : -1;
    if (end >= 0) this.status = this.held.subarray(this.mark.length, end).toString();
  }

  /** For a stream that ended with no mark. */
  flush(): void {
    if (!this.held.includes(this.mark)) this.output.push(this.held);
  }
}
