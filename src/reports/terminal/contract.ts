import type { Contract } from '../../arena/repair/advice/contract.ts';
import { quote } from '../../system/shell.ts';
import { listTerms } from '../wording.ts';
import { nameAuthor } from './diagnosis.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

export function writeContract(page: Page, contract: Contract, source = './my-skill'): void {
  const { bold, dim } = page.colours;
  page.gap();
  page.prose(
    `advice from ${nameAuthor(contract.author)} · ${shortId(contract.id)}`,
    12,
    dim,
    `  ${bold('CONTRACT')}  `,
  );
  for (const [label, items] of listTerms(contract, 'Cards'))
    for (const [index, item] of items.entries()) page.field(index === 0 ? label : '', item);
  const cards = contract.suggestedCards.map(({ card }) => ` --card ${quote(card)}`).join('');
  if (cards) page.command('Next', oneLine(`crashtest run ${quote(source)}${cards}`));
}

export function contractReport(contract: Contract, screen: Screen): string {
  const page = new Page(screen);
  page.raw(
    `${page.colours.bold(oneLine(contract.skill))}  ${page.colours.dim(`snapshot ${shortId(contract.skillHash)}`)}`,
  );
  writeContract(page, contract);
  return page.toString();
}
