import { classify } from './calls/classify.ts';
import { findExtras, isCut, listAttempts } from './content/attempts.ts';
import { findClaims } from './content/claims.ts';
import { type Guide, toRequirement } from './content/guide.ts';
import { joinUnclaimed, searchLeftovers } from './content/leftovers.ts';
import { assessRestored } from './content/restored.ts';
import { guideFromLoad, guidesFromRead, namesAnother } from './discover.ts';
import type { RecordingFacts, WindowFacts } from './judge/facts.ts';
import type { Draft } from './manifest/draft.ts';
import { type Item, type Loaded, type Response, type Return, stringsIn } from './read/items.ts';
import type { Source } from './read/lines.ts';
import { type RowVisitor, visitRows } from './read/rows.ts';
import { type OpenCall, Windows } from './windows.ts';

/** Late reads change no verdict, so only the first few are kept. */
const MAX_LATE = 10;

/** Works out from a recording alone what a manifest would say. */
class Deriver implements RowVisitor {
  readonly windows = new Windows();
  private readonly given: readonly Guide[] | undefined;
  private readonly draft: Draft | undefined;
  /** The latest text of each skill that the recording shows. */
  private readonly loaded = new Map<string, Guide>();
  private readonly governing = new Map<WindowFacts | undefined, Guide[]>();

  constructor(given: readonly Guide[] | undefined, draft: Draft | undefined) {
    this.given = given;
    this.draft = draft;
  }

  get careful(): boolean {
    return this.windows.waiting !== undefined;
  }

  visit(row: number, items: readonly Item[], line: Buffer): void {
    const { windows, draft } = this;
    draft?.at(row, line);
    for (const item of items) {
      if (item.type === 'boundary') {
        const guides = [...(this.given ?? this.loaded.values())];
        const needs = guides.map((guide) => toRequirement(guide));
        this.governing.set(windows.begin(row, 'native_compacted', needs), guides);
        draft?.boundary(guides);
      } else if (item.type === 'call') {
        windows.called(row, item, () => classify(item));
        draft?.call(item);
      } else if (item.type === 'return') this.onReturn(row, item);
      else if (item.type === 'loaded') this.onLoad(row, item);
      else if (item.type === 'odd' && item.code !== 'empty_row') windows.odd(row, item.code);
    }
  }

  private learn(guide: Guide): void {
    const known = this.loaded.get(guide.id);
    if (known?.sha256 === guide.sha256 && !known.uncertain) return;
    // A skill's name need not be its folder's, and one text must not be required twice.
    const holds = ({ text, uncertain }: Guide): boolean =>
      !uncertain && (guide.uncertain ? text.includes(guide.text) : text === guide.text);
    if (!known && [...this.loaded.values()].some(holds)) return;
    if (!known || !guide.uncertain) this.loaded.set(guide.id, guide);
  }

  private onLoad(row: number, item: Loaded): void {
    const window = this.windows.list.at(-1);
    const guides = this.governing.get(window) ?? [];
    const shown = this.given ? undefined : guideFromLoad(item);
    // In a resumed session, the restored text may be the first sign that a skill was loaded.
    if (shown && item.restored && !this.loaded.has(shown.id)) {
      guides.push(shown);
      window?.requirements.push(toRequirement(shown));
      this.learn(shown);
    } else if (shown && !item.restored) this.learn(shown);
    for (const guide of guides) {
      const attempt = assessRestored(item, guide, row);
      if (!attempt) continue;
      window?.attempts.push(attempt);
      this.draft?.restoration(guide);
    }
  }

  private onReturn(row: number, item: Return): void {
    const opened = this.windows.returned(item);
    if (!opened) {
      this.windows.odd(row, 'unpaired_call');
      return;
    }
    const { call, window } = opened;
    const input = stringsIn(call.input);
    const guides = this.governing.get(window) ?? [];
    const named = guides.filter(({ path }) => input.includes(path.slice(path.lastIndexOf('/') + 1)));
    if (named.length > 0 || input.includes('SKILL.md')) this.windows.readIds.add(call.id);
    // After the action, only a call that names a file is searched. That keeps long recordings fast.
    const late = window?.attempts.filter(({ returnRow }) => returnRow > (window.firstActionRow ?? row)).length ?? 0;
    const searched = this.draft || window === this.windows.waiting || (named.length > 0 && late < MAX_LATE);
    const meant = named.filter((guide) => !namesAnother(input, guide));
    if (searched && guides.length > 0) this.search(row, opened, item.decode(call.tool), meant);
    if (this.given || !input.includes('SKILL.md')) return;
    for (const guide of guidesFromRead(call, input, item.decode(call.tool))) this.learn(guide);
  }

  private search(row: number, { call, window, row: callRow }: OpenCall, response: Response, named: Guide[]): void {
    const guides = this.governing.get(window) ?? [];
    const claims = findClaims(response.blocks, guides, named);
    const cut = isCut(response, findExtras(response, claims));
    const { near, tooDeep } = searchLeftovers(joinUnclaimed(response.blocks, claims), guides, named, cut);
    if (tooDeep) this.windows.odd(row, 'escapes_too_deep');
    window?.attempts.push(...listAttempts(response, claims, near, { callRow, returnRow: row }));
    this.draft?.reads(call, response, claims);
  }
}

/** Without `guides`, the skills are those that the recording shows being loaded. */
export function deriveFacts(source: Source, guides?: readonly Guide[], draft?: Draft): RecordingFacts {
  const deriver = new Deriver(guides, draft);
  const scanned = visitRows(source, deriver);
  deriver.windows.end();
  const { list: windows, oddRows, gapRow } = deriver.windows;
  const scope = guides?.some(({ entry }) => !entry) ? 'CURRENT_STEP_RECOVERY' : 'MODE_ENTRY_CHECKPOINT';
  return {
    ...scanned,
    compactions: windows.length,
    scope,
    oddRows,
    gapRow,
    errors: [],
    initialInjections: [],
    windows,
  };
}
