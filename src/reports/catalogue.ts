import type { CaseResult, CatalogueResult } from '../journeys/catalogue/evaluate.ts';
import { formatInterval } from './wording.ts';

const WHO = { code: 'code', model: 'a model', script: 'a canned answer' } as const;

export const CATALOGUE_HEADER = [
  'case',
  'expected',
  'result',
  'matched',
  '95% interval',
  'judged by',
  'tokens',
  'title',
];

/** Only our own words are in a row, so it needs no escaping. */
export function formatCaseRow(
  { id, title, expected, result, matched, judged, interval, runs }: CaseResult,
  repeat: number,
): string[] {
  const judges = [...new Set(runs.flatMap(({ by }) => (by ? WHO[by] : [])))];
  const tokens = runs.reduce((sum, run) => sum + run.tokens, 0);
  const range = repeat > 1 && judged > 0 ? formatInterval(interval) : '';
  const shown = runs.length > 0 ? result : 'not run';
  return [id, expected, shown, `${matched} of ${judged}`, range, judges.join(', '), tokens.toLocaleString('en'), title];
}

/** A canned answer says nothing of how well anything judges, so it is never added to the rest. */
export function formatCaseTotals({ totals, simulated }: CatalogueResult): string[] {
  const lines = (['code', 'model', 'script'] as const).flatMap((by) => {
    const { matched, judged } = totals[by];
    return judged > 0 ? `Judged by ${WHO[by]}: ${matched} of ${judged} as expected.` : [];
  });
  return simulated ? [...lines, 'Simulated: a script supplied the plans and actions. This measures no model.'] : lines;
}

export function formatCatalogueMarkdown(result: CatalogueResult): string {
  const rows = [
    CATALOGUE_HEADER,
    CATALOGUE_HEADER.map(() => '---'),
    ...result.cases.map((each) => formatCaseRow(each, result.repeat)),
  ];
  const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return `# Journeys against the demo shop\n\n${[table, ...formatCaseTotals(result)].join('\n\n')}\n`;
}
