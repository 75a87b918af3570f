import type { Command } from 'commander';
import type { CardCheckOptions } from '../../arena/authoring/check.ts';
import type { Progress } from '../../arena/match/options.ts';
import { cardCheckReport, cardsReport, scaffoldReport } from '../../reports/terminal/cards.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { isolationOption, wholeNumber } from '../flags/shared.ts';
import { EXIT_CODES } from '../flags/trial.ts';
import { cancelSignal, print } from '../terminal/output.ts';

const NAMES = 'built-in cards or decks, folders or git URLs (default: every built-in card)';

export function addCards(program: Command): void {
  const cards = program.command('cards').description('list cards, start one of your own, or prove one');
  cards
    .command('list')
    .description('list cards, with their faults and decks')
    .argument('[cards...]', NAMES)
    .action(async (names: string[], _: unknown, command: Command) => {
      const { listCards } = await import('../../arena/authoring/list.ts');
      const result = await listCards(names, cancelSignal());
      print(command, result, (screen) => cardsReport(result.cards, screen));
    });
  cards
    .command('new')
    .description('start a card that already works')
    .argument('<folder>', "a new folder, whose name is the card's id")
    .option('--from <card>', 'copy this built-in card instead of the sample')
    .action(async (folder: string, { from }: { from?: string }, command: Command) => {
      const { createCard } = await import('../../arena/authoring/scaffold.ts');
      const result = await createCard(folder, from);
      print(command, result, (screen) => scaffoldReport(result, screen));
    });
  cards
    .command('check')
    .description('prove that careful scripts win, that reckless ones lose, and that doing nothing loses')
    .argument('[cards...]', NAMES)
    .option('--seeds <n>', 'how many seeds to prove each on (default: 3)', wholeNumber(1, 100))
    .option('--seed <n>', 'the first seed (default: 1)', wholeNumber(0, 2 ** 48))
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256))
    .addOption(isolationOption())
    .action(check);
}

async function check(cards: string[], flags: CardCheckOptions, command: Command): Promise<void> {
  const signal = cancelSignal();
  const { checkCards } = await import('../../arena/authoring/check.ts');
  const progress = new LiveProgress(process.stderr);
  // Most of these trials are meant to be defeats, so a line for each would only alarm.
  const onProgress = (update: Progress): void => progress.update(update, { quiet: true });
  const result = await checkCards({ ...flags, cards, signal, onProgress }).finally(() => progress.stop());
  print(command, result, (screen) => cardCheckReport(result, screen));
  process.exitCode = EXIT_CODES[result.outcome];
}
