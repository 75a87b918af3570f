import type { BoundaryKind, Disposition, OddRow, Requirement, WindowFacts } from './judge/facts.ts';
import type { Call, Return } from './read/items.ts';

export interface OpenCall {
  call: Call;
  row: number;
  /** The one that it started in. */
  window: WindowFacts | undefined;
}

const MAX_ODD_ROWS = 20;

/** Divides a recording into windows as it streams by, and pairs calls with their results. */
export class Windows {
  readonly list: WindowFacts[] = [];
  readonly oddRows: OddRow[] = [];
  readonly open = new Map<string, OpenCall>();
  /** Of answered calls that may have read guidance, so that a replayed read earns nothing in a later window. */
  readonly readIds = new Set<string>();
  gapRow: number | null = null;
  /** Only of calls that precede the window's action, so that memory doesn't grow with the recording. */
  private readonly ids = new Set<string>();

  /** The current window, until its first action. */
  get waiting(): WindowFacts | undefined {
    const window = this.list.at(-1);
    return window?.firstActionRow === null ? window : undefined;
  }

  begin(row: number, kind: BoundaryKind, requirements: Requirement[]): WindowFacts {
    const previous = this.list.at(-1);
    if (previous) previous.endRow = row;
    const nothingYet = { endRow: null, firstActionRow: null, actionBeganRow: null, doubts: [], attempts: [] };
    const window = { boundaryRow: row, kind, requirements, ...nothingYet };
    this.list.push(window);
    this.ids.clear();
    return window;
  }

  odd(row: number, code: string): void {
    if (code === 'recording_gap') this.gapRow ??= row;
    if (code !== 'unresolved_call' && this.oddRows.length < MAX_ODD_ROWS) this.oddRows.push({ code, row });
    const doubts = this.waiting?.doubts;
    if (doubts && doubts.length < MAX_ODD_ROWS) doubts.push({ code, row });
  }

  /** `disposition` is asked only while it matters. */
  called(row: number, call: Call, disposition: () => Disposition): void {
    if ([this.open, this.ids, this.readIds].some((seen) => seen.has(call.id))) this.odd(row, 'duplicate_call_id');
    this.open.set(call.id, { call, row, window: this.list.at(-1) });
    const { waiting } = this;
    if (!waiting) return;
    this.ids.add(call.id);
    const found = disposition();
    if (found === 'unresolved') this.odd(row, 'unresolved_call');
    if (found !== 'governed') return;
    waiting.firstActionRow = row;
    waiting.actionBeganRow = call.replyRow ?? row;
  }

  /** A call that precedes the action and was never answered shows that a row is missing. */
  end(): void {
    for (const { row, window } of this.open.values()) {
      if (!window || row >= (window.actionBeganRow ?? 0)) continue;
      for (const rows of [window.doubts, this.oddRows])
        if (rows.length < MAX_ODD_ROWS) rows.push({ code: 'unpaired_call', row });
    }
  }

  /** Undefined for a result that answers no call. */
  returned({ id, kind }: Return): OpenCall | undefined {
    const opened = this.open.get(id);
    if (opened?.call.kind !== kind) return undefined;
    this.open.delete(id);
    return opened;
  }
}
