import type { CatalogueResult } from '../../journeys/catalogue/evaluate.ts';
import { CATALOGUE_HEADER, formatCaseRow, formatCaseTotals } from '../catalogue.ts';
import { type Cell, markOf, Page, paintOf, type Screen, shortId, writeColumns } from './page.ts';

export function catalogueReport(result: CatalogueResult, screen: Screen): string {
  const page = new Page(screen);
  const rows = result.cases.map((each): Cell[] => {
    const outcome = each.result === each.expected ? 'victory' : each.result === 'error' ? 'error' : 'defeat';
    return [[markOf(outcome), paintOf(outcome, page.colours)], ...formatCaseRow(each, result.repeat)];
  });
  page.gap();
  writeColumns(page, ['', ...CATALOGUE_HEADER], rows);
  page.gap();
  for (const { id, expected, runs } of result.cases) {
    const odd = runs.find((run) => run.result !== expected);
    if (!odd) continue;
    const why = odd.error?.message ?? `Expected ${expected}, and got ${odd.result}.`;
    page.prose(
      `Case ${id}: ${why}${odd.id ? ` See \`crashtest show ${shortId(odd.id)}\`.` : ''}`,
      0,
      page.colours.yellow,
    );
  }
  for (const line of formatCaseTotals(result)) page.prose(line);
  return page.toString();
}
