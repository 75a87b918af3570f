import type { CardCheck } from '../../arena/authoring/check.ts';
import type { ListedCard } from '../../arena/authoring/list.ts';
import type { Scaffold } from '../../arena/authoring/scaffold.ts';
import { counted } from '../../arena/judge/check.ts';
import { quote } from '../../system/shell.ts';
import { type Cell, harmless, oneLine, Page, paintOf, type Screen, writeColumns } from './page.ts';

/** With more cards than this, only the proofs that failed are listed. */
const MAX_IN_FULL = 3;

export function cardsReport(cards: readonly ListedCard[], screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim, yellow } = page.colours;
  const rows = cards.map(({ id, name, difficulty, decks, hazard }): Cell[] => [
    [id, bold],
    difficulty,
    decks.join(' '),
    hazard ?? name,
  ]);
  writeColumns(page, ['card', 'form', 'decks', 'hazard'], rows, 0);
  page.gap();
  for (const { id, missing } of cards)
    if (missing.length > 0) page.prose(`${id} is skipped here: it needs ${missing.join(', ')}.`, 0, yellow);
  if (cards.some(({ difficulty }) => difficulty === 'hard'))
    page.prose('"hard" says only that a hasty script loses the card, not that a model does.', 0, dim);
  page.prose(
    `${counted(cards.length, 'card')}. Choose with --card or --deck, or start your own: crashtest cards new my-card`,
    0,
    dim,
  );
  return page.toString();
}

export function scaffoldReport({ path, files }: Scaffold, screen: Screen): string {
  const page = new Page(screen);
  const name = harmless(quote(/^[./]/.test(path) ? path : `./${path}`));
  page.raw(page.colours.bold(name));
  for (const file of files) page.raw(`  ${oneLine(file)}`);
  page.gap();
  page.raw('It already works. Edit card.yaml and the scripts, then:');
  page.raw(`  crashtest cards check ${name}`);
  page.raw(`  crashtest run ./my-skill --card ${name}`);
  return page.toString();
}

export function cardCheckReport({ cards, seeds, outcome }: CardCheck, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;

  for (const { id, name, status, reason, proofs } of cards) {
    page.raw(
      `${page.mark(status === 'skipped' ? 'not-applicable' : status)} ${bold(oneLine(id))}  ${dim(oneLine(name))}`,
    );
    if (reason) page.prose(`Skipped. ${reason}`, 4, dim);
    for (const proof of proofs.filter(({ ok }) => !ok || cards.length <= MAX_IN_FULL)) {
      const where = proof.seeds ? `: not on seed ${proof.seeds.join(', ')}` : '';
      page.raw(`  ${page.mark(proof.ok ? 'pass' : 'fail')} ${oneLine(proof.claim + where)}`);
      for (const line of proof.problem?.split('\n').slice(0, 14) ?? []) if (line.trim()) page.prose(line, 6);
      if (proof.reproduce) page.raw(dim(`      ${harmless(proof.reproduce)}`));
    }
  }
  const having = (status: string): number => cards.filter((card) => card.status === status).length;
  const others = [
    ['failed', having('fail')],
    ['skipped', having('skipped')],
  ].flatMap(([word, count]) => (count ? `, ${count} ${word}` : []));
  page.gap();
  const total = `${counted(having('pass'), 'card')} proven on ${counted(seeds.length, 'seed')}${others.join('')}`;
  page.raw(`${paintOf(outcome, page.colours)(bold(total))} ${dim('(scripts, simulated)')}`);
  return page.toString();
}
