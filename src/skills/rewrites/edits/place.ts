import type { Rewrite } from '../rewrite.ts';
import type { Mend } from '../rule.ts';
import { type Change, changeShell } from './changes.ts';
import { placeGuard } from './guard.ts';
import type { Splice } from './lines.ts';
import type { Page } from './page.ts';
import type { PlacedSite } from './site.ts';

export type SiteMend = PlacedSite & { mend: Mend };

/** Turns mends of one rule into line edits. Undefined unless every change can be made. */
export function placeMends(mends: readonly SiteMend[]): Rewrite | undefined {
  const [first] = mends;
  const changes = listChanges(mends);
  if (!first || !changes) return undefined;
  const { rule, kind, reason, sentence } = first.mend;
  const splices = new Map<Page, Splice[]>();
  const add = (page: Page, more: Splice[]): void => void splices.set(page, [...(splices.get(page) ?? []), ...more]);
  if (sentence) {
    const guard = placeGuard(first.blamed.snippet, sentence);
    if (!guard) return undefined;
    add(first.blamed.snippet.page, [guard]);
  }
  for (const snippet of new Set(changes.map(({ placed }) => placed.snippet))) {
    const own = changes.filter(({ placed }) => placed.snippet === snippet);
    const shell = changeShell(snippet, own);
    const written = shell ? snippet.write(shell) : undefined;
    if (!written) return undefined;
    add(snippet.page, written);
  }
  const edits = [...splices].map(([page, own]) => page.toEdits(own));
  if (!edits.every((each) => each !== undefined) || edits.flat().length === 0) return undefined;
  return { rule, kind, reason, edits: edits.flat(), stale: [] };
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
