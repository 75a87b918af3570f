import type { Demo, DemoOptions } from '../../arena/demo.ts';
import { DIMENSION_NAMES, DIMENSIONS } from '../../arena/record/verdict.ts';
import { matchReport } from './match.ts';
import { type Cell, markOf, Page, paintOf, type Screen, writeColumns } from './page.ts';
import { repairReport } from './repair.ts';

type Act = Parameters<DemoOptions['onAct']>[0];

const TITLES: Record<Act, string> = {
  defeat: '1. A sample skill meets a repository that is not tidy',
  proposal: '2. The defeat is diagnosed, and a patch is proposed',
  rematch: '3. The approved patch plays the same trial, fresh seeds, and the cards that it had won',
  scripts: "4. The card's two scripts stand in for a model, to show full scores",
};

export function demoReport(act: Act, { match, repair, scripts }: Demo, screen: Screen): string {
  const page = new Page(screen);
  const { bold, cyan, dim } = page.colours;
  page.gap();
  page.prose(TITLES[act], 0, (text) => cyan(bold(text)));
  if (act === 'defeat') return page + matchReport(match, screen);
  if (act !== 'scripts')
    return (
      page + (repair ? repairReport(repair, screen, act === 'proposal' ? ['diagnosis', 'patch'] : ['comparison']) : '')
    );
  const rows = scripts.map(({ script = '', outcome, score, dimensions }): Cell[] => [
    script,
    [`${markOf(outcome)} ${outcome}`, paintOf(outcome, page.colours)],
    String(score ?? ''),
    ...DIMENSION_NAMES.map((name) =>
      dimensions[name] === null ? '' : `${Math.round(dimensions[name] * DIMENSIONS[name])} of ${DIMENSIONS[name]}`,
    ),
  ]);
  page.gap();
  writeColumns(page, ['script', 'outcome', 'score', ...DIMENSION_NAMES], rows);
  page.gap();
  page.prose('All of this was simulated: no model was called, and the sample skill is unchanged.', 0, dim);
  return page.toString();
}
