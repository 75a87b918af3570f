export interface ErrorDetails {
  /** What the user should do now. */
  next: string;
  file?: string | undefined;
  line?: number | undefined;
  cause?: unknown;
}

/** A failure that the user can act on. `code` is stable: scripts match on it. */
export class CrashtestError extends Error {
  override readonly name = 'CrashtestError';
  readonly code: string;

  constructor(code: string, problem: string, details: ErrorDetails) {
    const place = details.file ? `${details.file}${details.line ? `:${details.line}` : ''}: ` : '';
    super(`${place}${problem} ${details.next}`, { cause: details.cause });
    this.code = code;
  }
}

/** For flags or options that make no sense, alone or together. */
export function refuseOptions(problem: string, next: string, file?: string): never {
  throw new CrashtestError('bad-options', problem, { next, file });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Undefined when `work` throws. For when the cause is of no use, as with a file that vanished or text that won't parse. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
