import type { Rewrite } from '../rewrite.ts';
import type { Mend } from '../rule.ts';
import { type Change, changeShell } from './changes.ts';
import { cutSteps } from './cut-steps.ts';
import { placeGuard } from './guard.ts';
import { findLineEnd, overlaps, type Range, type Splice } from './lines.ts';
import { findLoaderMark } from './loaded.ts';
import { listOldMentions } from './mentions.ts';
import type { Page } from './page.ts';
import type { PlacedSite } from './site.ts';
import type { Snippet } from './snippet.ts';
import type { FileShell, Placed } from './statements.ts';
import { listRemarks, swapWords } from './wording.ts';

export type SiteMend = PlacedSite & { mend: Mend };

/** Splices of one page, and the offsets of the words that they may make false. */
interface Draft {
  splices: Splice[];
  stale: number[];
}

/** Turns mends of one rule into line edits. Undefined unless every change can be made. */
export function placeMends(
  mends: readonly SiteMend[],
  shellOf: (file: string) => FileShell | undefined,
): Rewrite | undefined {
  const [first] = mends;
  const changes = listChanges(mends);
  const guarded = first && listGuarded(first);
  if (!first || !changes || !guarded) return undefined;
  const { rule, kind, reason } = first.mend;
  const rewrite: Rewrite = { rule, kind, reason, edits: [], stale: [] };
  for (const page of new Set(
    [first.blamed, ...guarded, ...changes.map(({ placed }) => placed)].map(({ snippet }) => snippet.page),
  )) {
    const own = changes.filter(({ placed }) => placed.snippet.page === page);
    const draft = draftPage(page, shellOf(page.file), own, first.mend, guarded);
    const edits = draft && page.toEdits(draft.splices);
    if (!draft || !edits) return undefined;
    rewrite.edits.push(...edits);
    const lines = new Map(
      draft.stale.toSorted((a, b) => a - b).map((at) => [page.findLine(at), page.readLine(at).trim()]),
    );
    rewrite.stale.push(...[...lines].map(([line, text]) => ({ file: page.file, line, text })));
  }
  return rewrite.edits.length > 0 ? rewrite : undefined;
}

/** The steps that a sentence goes before. No model reads a script, so for one they are its calls. */
function listGuarded({ mend, blamed, site, places }: SiteMend): Placed[] | undefined {
  if (!mend.sentence) return [];
  if (blamed.statement.place !== 'script') return [blamed];
  const calls = site.calls.filter(({ place }) => place !== 'script').map((call) => places.get(call));
  return calls.length > 0 && calls.every((call) => call !== undefined) ? calls : undefined;
}

/** Both halves of a pair give the same changes, so a statement takes its first. */
function listChanges(mends: readonly SiteMend[]): Change[] | undefined {
  const changes: Change[] = [];
  for (const { mend, places } of mends) {
    for (const { statement, to } of mend.changes) {
      const placed = places.get(statement);
      if (!placed) return undefined;
      if (to !== statement.text && !changes.some((each) => each.placed === placed)) changes.push({ placed, to });
    }
  }
  return changes;
}

function draftPage(
  page: Page,
  file: FileShell | undefined,
  changes: readonly Change[],
  mend: Mend,
  guarded: readonly Placed[],
): Draft | undefined {
  const commands = file?.commands.map(({ snippet }) => snippet) ?? [];
  const steps = draftSteps(
    page,
    changes,
    commands.filter((each) => !file?.unplayed.has(each)),
  );
  if (!steps) return undefined;
  const near = changes.flatMap(({ placed }) => listRemarks(placed.snippet, findInPage(placed)));
  const swapped = swapWords(page, near, mend.wording ?? [], steps.splices);
  const splices = [...steps.splices, ...swapped.splices];
  for (const { snippet } of guarded.filter((each) => each.snippet.page === page)) {
    const mark = findLoaderMark(snippet);
    const guard = placeGuard(mark === undefined ? snippet : { ...snippet, place: 'inline' }, mend.sentence ?? '');
    if (mark !== undefined) splices.push({ start: mark, end: mark + 1, text: '' });
    if (!guard) return undefined;
    // Two calls in one fence share a sentence.
    if (splices.some(({ start, text }) => start === guard.start && text === guard.text)) continue;
    // New words may stand where the guard would have put a capital.
    const isTaken = splices.some((each) => overlaps(each, guard));
    splices.unshift(isTaken ? { start: guard.start, end: guard.start, text: `${mend.sentence} ` } : guard);
  }
  const exempt = [...splices, ...(file?.forbidden ?? [])];
  const isProse = commands.length > 0 && !/\.json$/i.test(page.file);
  const mentions = isProse ? listOldMentions(page, changes, near, exempt) : [];
  const orphans = near.filter((each) => mend.kind === 'removal' && !splices.some((cut) => overlaps(cut, each)));
  return { splices, stale: [...steps.stale, ...swapped.stale, ...mentions, ...orphans.map(({ start }) => start)] };
}

function draftSteps(page: Page, changes: readonly Change[], played: readonly Snippet[]): Draft | undefined {
  const splices: Splice[] = [];
  const cut: Snippet[] = [];
  for (const snippet of new Set(changes.map(({ placed }) => placed.snippet))) {
    const changed = changeShell(
      snippet,
      changes.filter(({ placed }) => placed.snippet === snippet),
    );
    if (!changed) return undefined;
    const { shell } = changed;
    const written = shell.trim() === '' ? [] : snippet.write(shell);
    if (!written) return undefined;
    if (written.length === 0) cut.push(snippet);
    splices.push(
      ...(snippet.place === 'script' ? changed.splices : written).map((each) => keepColumn(page.text, each)),
    );
  }
  if (cut.length === 0) return { splices, stale: [] };
  const gone = cutSteps(
    page,
    cut,
    played.filter((each) => !cut.includes(each)),
  );
  return gone && { splices: [...splices, ...gone.splices], stale: gone.stale };
}

/** A comment or a cell's border that was lined up with others stays in its column, as far as there is room. */
function keepColumn(text: string, splice: Splice): Splice {
  const { start, end } = splice;
  const [, marks = '', gap = '', next] = /^(`*)( {3,})([#|])/.exec(text.slice(end, findLineEnd(text, end))) ?? [];
  if (!next || splice.text === '' || (splice.text + text.slice(start, end)).includes('\n')) return splice;
  const width = Math.max(gap.length + end - start - splice.text.length, next === '#' ? 2 : 1);
  return { start, end: end + marks.length + gap.length, text: splice.text + marks + ' '.repeat(width) };
}

/** Only a script's statements have a range of their own in the page. */
const findInPage = (placed: Placed): Range => (placed.snippet.place === 'script' ? placed : placed.snippet);
