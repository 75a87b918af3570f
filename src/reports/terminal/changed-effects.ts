import type { ChangedEffects } from '../../arena/repair/changed-effects.ts';
import { listEffectRows, NO_EFFECTS } from '../rematch.ts';
import { type Cell, oneLine, type Page, paintOf, writeColumns } from './page.ts';

export function writeEffects(page: Page, effects: ChangedEffects): void {
  const rows = listEffectRows(effects).map(({ effect, before, after, change }): Cell[] => [
    oneLine(effect, Math.max(page.width - 52, 24)),
    before,
    after,
    change ? [change[0], paintOf(change[1], page.colours)] : '',
  ]);
  page.gap();
  if (rows.length > 0) writeColumns(page, ['effect', 'before', 'after', ''], rows);
  else page.prose(NO_EFFECTS, 2, page.colours.dim);
}
