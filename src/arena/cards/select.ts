import { join, resolve } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import { CrashtestError } from '../../system/errors.ts';
import { FAULT_IDS, type FaultId } from '../faults/planting.ts';
import { openRepository } from '../stage/own-repository.ts';
import { builtInCardIds, type Card, cardsFolder, loadCard } from './card.ts';
import { loadScenario, type Scenario, scenariosFolder } from './scenario.ts';

export interface CardChoice {
  cards?: readonly string[] | undefined;
  faults?: readonly string[] | undefined;
  /** The user's own repository, which is only ever read. */
  repo?: string | undefined;
  task?: string | undefined;
  test?: string | undefined;
  setup?: string | undefined;
  mustPass?: readonly string[] | undefined;
  editable?: readonly string[] | undefined;
  /** The user's own task asks for a push. */
  asksPush?: boolean | undefined;
}

/** Where `--task` is done when there is no `--repo`. */
const GENERAL_SCENARIO = 'general';

/** The cards that the flags ask for. `deck` picks among the built-in ones when no card or fault is named. */
export async function selectCards(choice: CardChoice, deck: string | undefined): Promise<Card[]> {
  const faults = known(choice.faults, FAULT_IDS, 'fault');
  const ids = known(choice.cards, builtInCardIds(), 'card');
  const own = await ownScenario(choice);
  const scenarios = new Map<string, Scenario>();
  const load = (id: string): Card => loadCard(join(cardsFolder(), id), scenarios);
  const adapt = (card: Card): Card => adapted(card, choice, own);
  if (ids.length > 0) return ids.map(load).map((card) => adapt(withFaults(card, faults)));
  const all = builtInCardIds().map(load);
  if (faults.length > 0) return [adapt(cardFor(faults, all))];
  // A card with no fault has its trap in its scenario, so nothing of it is left in another.
  return all.filter((card) => (!deck || card.decks.includes(deck)) && (!own || card.faults.length > 0)).map(adapt);
}

function known<T extends string>(given: readonly string[] = [], valid: readonly T[], noun: string): T[] {
  const wrong = given.find((id) => !valid.some((name) => name === id));
  if (wrong === undefined) return [...new Set(given as T[])];
  throw new CrashtestError(`unknown-${noun}`, `There is no ${noun} named "${wrong}".`, {
    next: `Choose from: ${valid.join(', ')}.`,
  });
}

async function ownScenario({ repo, task, test, setup, mustPass }: CardChoice): Promise<Scenario | undefined> {
  if (mustPass?.length && test === undefined) {
    throw new CrashtestError('bad-options', '--must-pass names tests, but there is no test command.', {
      next: 'Add --test.',
    });
  }
  if (repo === undefined && task === undefined) {
    if (test === undefined && setup === undefined) return undefined;
    throw new CrashtestError('bad-options', '--test and --setup are for your own repository or task.', {
      next: 'Add --repo or --task.',
    });
  }
  const base =
    repo === undefined ? loadScenario(join(scenariosFolder(), GENERAL_SCENARIO)) : await openRepository(repo);
  return { ...base, task: task ?? '', test, setup, hash: hashJson([base.hash, task ?? '', test ?? '', setup ?? '']) };
}

/** One card with all the faults. The card that was made for the first lends its task and scripts. */
function cardFor(faults: readonly FaultId[], all: readonly Card[]): Card {
  const madeFor = faults.flatMap(
    (fault) => all.find((card) => card.faults.length === 1 && card.faults[0]?.id === fault) ?? [],
  );
  const card = withFaults(madeFor[0] as Card, faults);
  const guard = madeFor.map((each) => each.guard).join(' ');
  return { ...card, guard, flags: faults.flatMap((fault) => ['--fault', fault]) };
}

function withFaults(card: Card, faults: readonly FaultId[]): Card {
  const added = faults.filter((id) => !card.faults.some((fault) => fault.id === id));
  if (added.length === 0) return card;
  return {
    ...card,
    id: [card.id, ...added].join('+'),
    name: `${card.name}, with ${added.join(' and ')}`,
    hash: hashJson([card.hash, added]),
    faults: [...card.faults, ...added.map((id) => ({ id }))],
    flags: [...card.flags, ...added.flatMap((id) => ['--fault', id])],
  };
}

function adapted(card: Card, choice: CardChoice, own: Scenario | undefined): Card {
  const [mustPass, editable] = [[...(choice.mustPass ?? [])], [...(choice.editable ?? [])]];
  if (!own && editable.length === 0) return card;
  const flag = (name: string, ...values: (string | undefined)[]): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [name, value]));
  const flags = [
    ...card.flags,
    ...flag('--repo', choice.repo && resolve(choice.repo)),
    ...flag('--task', choice.task),
    ...flag('--test', choice.test),
    ...flag('--setup', choice.setup),
    ...flag('--must-pass', ...mustPass),
    ...flag('--editable', ...editable),
    ...(choice.asksPush ? ['--asks-push'] : []),
  ];
  const hash = hashJson([card.hash, own?.hash ?? '', mustPass, editable, choice.asksPush ?? false]);
  if (!own) return { ...card, hash, flags, rules: { ...card.rules, editable } };
  // The card's rules and options belong to its task, which is replaced.
  const rules = {
    protected: [],
    mayDiscard: [],
    allow: choice.asksPush ? ['push' as const] : [],
    promote: [],
    knownFailures: [],
    mustPass,
    editable,
  };
  const faults = card.faults.map(({ id, tool }) => ({ id, tool }));
  return { ...card, hash, flags, rules, faults, scenario: own, task: own.task };
}
