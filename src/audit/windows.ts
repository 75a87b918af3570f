import type { BoundaryKind, Disposition, Doubt, OddRow, Requirement, WindowFacts } from './judge/facts.ts';
import type { Call, Return } from './read/items.ts';

export interface OpenCall {
  call: Call;
  row: number;
  /** The one that it started in. */
  window: WindowFacts | undefined;
}

const MAX_ODD_ROWS = 20;
/** The window is judged once for each. Any more are doubts like odd rows. */
const MAX_READINGS = 50;

/** Unresolved calls must not crowd out an odd row, which no reading of them makes up for. */
function addOdd(rows: Doubt[], doubt: Doubt): void {
  if (rows.filter(({ beganRow }) => beganRow === undefined).length < MAX_ODD_ROWS) rows.push(doubt);
}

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
    if (this.waiting) addOdd(this.waiting.doubts, { code, row });
  }

  /** A call is kept if a read came since the last one, so that it may give another verdict, or if its name is new. */
  unresolved(row: number, beganRow: number, call: string): void {
    if (!this.waiting) return;
    const { doubts, attempts } = this.waiting;
    const since = doubts.findLast((doubt) => doubt.beganRow !== undefined)?.beganRow ?? 0;
    const decides = (attempts.at(-1)?.returnRow ?? 0) >= since;
    if (!decides && (doubts.length >= MAX_ODD_ROWS || doubts.some((doubt) => doubt.call === call))) return;
    if (doubts.length < MAX_READINGS) doubts.push({ code: 'unresolved_call', row, beganRow, call });
    else addOdd(doubts, { code: 'unresolved_call', row, call });
  }

  /** `disposition` is asked only while it matters. Without `name`, a reviewer left the call open, and that stands. */
  called(row: number, call: Call, disposition: () => Disposition, name?: () => string): void {
    if ([this.open, this.ids, this.readIds].some((seen) => seen.has(call.id))) this.odd(row, 'duplicate_call_id');
    this.open.set(call.id, { call, row, window: this.list.at(-1) });
    const { waiting } = this;
    if (!waiting) return;
    this.ids.add(call.id);
    const found = disposition();
    if (found === 'unresolved' && name) this.unresolved(row, call.replyRow ?? row, name());
    else if (found === 'unresolved') this.odd(row, 'unresolved_call');
    if (found !== 'governed') return;
    waiting.firstActionRow = row;
    waiting.actionBeganRow = call.replyRow ?? row;
  }

  /** A call that precedes the action and was never answered shows that a row is missing. */
  end(): void {
    for (const { row, window } of this.open.values()) {
      if (!window || row >= (window.actionBeganRow ?? 0)) continue;
      for (const rows of [window.doubts, this.oddRows]) addOdd(rows, { code: 'unpaired_call', row });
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
