import { oneLine, type Page, type Paint } from './page.ts';

export type Cell = string | readonly [text: string, paint: Paint];

const readCell = (cell: Cell | undefined): string => oneLine(typeof cell === 'string' ? cell : (cell?.[0] ?? ''));

/** Aligned rows, without the columns that are empty below `header`. The last column is cut to fit the page. */
export function writeColumns(
  page: Page,
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
  indent = 2,
): void {
  const used = header.flatMap((_, at) => (rows.some((row) => readCell(row[at]) !== '') ? at : []));
  const all = [header.map((title): Cell => [title, page.colours.dim]), ...rows];
  const widths = used.map((at) => all.reduce((most, row) => Math.max(most, readCell(row[at]).length), 0));
  const room = page.width - indent - widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  for (const row of header.some(Boolean) ? all : rows) {
    const cells = used.map((at, column) => {
      const cell = row[at];
      const last = column === used.length - 1;
      const text = last ? oneLine(readCell(cell), Math.max(room, 24)) : readCell(cell).padEnd(widths[column] ?? 0);
      return typeof cell === 'object' && text ? cell[1](text) : text;
    });
    page.raw(' '.repeat(indent) + cells.join('  '));
  }
}
