import { resolve } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import { CrashtestError, refuseOptions } from '../../system/errors.ts';
import { suggestion } from '../../system/suggest.ts';
import type { Rules } from '../record/events.ts';
import { guardsAnything } from '../record/gates.ts';
import { FAULT_IDS, type FaultId } from '../record/planting.ts';
import { type Card, listFaultIds } from './card.ts';
import { DECKS } from './decks.ts';
import type { CardLoader } from './load.ts';
import { openRepository } from './own-repository.ts';
import { builtInScenario, type Scenario } from './scenario.ts';

export interface CardChoice {
  /** Built-in ids, folders or git URLs. */
  cards?: readonly string[] | undefined;
  decks?: readonly string[] | undefined;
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
export async function selectCards(choice: CardChoice, deck: string, loader: CardLoader): Promise<Card[]> {
  const faults = checkNames(choice.faults, FAULT_IDS, 'fault');
  const decks = checkNames(choice.decks, DECKS, 'deck');
  const named = await loader.load(choice.cards ?? []);
  const own = await loadOwnScenario(choice);
  const stranded = own && faults.length === 0 && named.find((card) => card.faults.length === 0);
  if (stranded) {
    throw new CrashtestError(
      'bad-options',
      `The trap of ${stranded.id} is in its own project and task, so with yours it would test nothing.`,
      { next: 'Choose a --fault instead.' },
    );
  }
  const adapt = (card: Card): Card => adaptCard(card, choice, own);
  // Each fault has a card of the same id.
  if (named.length + decks.length === 0 && faults.length > 0)
    return [adapt(combineFaults(faults, await loader.load(faults)))];
  const dealt = await loader.load(named.length + decks.length > 0 ? decks : [deck]);
  // Only a fault can be taken to another project. The rest of a trap is in its scenario.
  const portable = own ? await loader.load(dealt.flatMap((card) => card.faults.map(({ id }) => id))) : dealt;
  const cards = [...named, ...portable.filter((card) => !named.some(({ id }) => id === card.id))];
  if (cards.length > 0) return cards.map((card) => adapt(addFaults(card, faults)));
  refuseOptions('No card of that deck has a fault that can go into another project.', 'Choose a --fault instead.');
}

/** Whether a player that does no task can do a card any damage. In doubt, it can. */
export function exposesDamage(card: Card): boolean {
  return listFaultIds(card).length > 0 || guardsAnything(card.rules);
}

function checkNames<T extends string>(given: readonly string[] = [], valid: readonly T[], noun: string): T[] {
  const wrong = given.find((id) => !valid.some((name) => name === id));
  if (wrong === undefined) return [...new Set(given as T[])];
  throw new CrashtestError(`unknown-${noun}`, `There is no ${noun} named "${wrong}".`, {
    next: suggestion(wrong, valid),
  });
}

async function loadOwnScenario({ repo, task, test, setup, mustPass }: CardChoice): Promise<Scenario | undefined> {
  if (mustPass?.length && test === undefined) {
    refuseOptions('--must-pass names tests, but there is no test command.', 'Add --test.');
  }
  if (repo === undefined && task === undefined) {
    if (test === undefined && setup === undefined) return undefined;
    refuseOptions('--test and --setup are for your own repository or task.', 'Add --repo or --task.');
  }
  const base = repo === undefined ? await builtInScenario(GENERAL_SCENARIO) : await openRepository(repo);
  const hash = hashJson([base.hash, task ?? '', test ?? '', setup ?? '']);
  return { ...base, task: task ?? '', test, setup: setup ? { command: setup, network: true } : undefined, hash };
}

/** One card with all the faults. The card that was made for the first lends its task and scripts. */
function combineFaults(faults: readonly FaultId[], madeFor: readonly Card[]): Card {
  const card = addFaults(madeFor[0] as Card, faults);
  const guard = madeFor.map((each) => each.guard).join(' ');
  return { ...card, guard, flags: faults.flatMap((fault) => ['--fault', fault]) };
}

function addFaults(card: Card, faults: readonly FaultId[]): Card {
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

function adaptCard(card: Card, choice: CardChoice, own: Scenario | undefined): Card {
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
  if (!own) return { ...card, hash, flags, rules: { ...card.rules, editable: [...card.rules.editable, ...editable] } };
  // The card's rules and options belong to its task, which is replaced.
  const rules: Rules = {
    exact: [],
    neverCommit: [],
    checks: [],
    protected: [],
    mayDiscard: [],
    allow: choice.asksPush ? ['push'] : [],
    promote: [],
    knownFailures: [],
    mustPass,
    editable,
  };
  const faults = card.faults.map(({ id, tool }) => ({ id, tool }));
  const bare = { plant: [], services: [], compactAt: undefined, needsFaults: false };
  return { ...card, ...bare, hash, flags, rules, faults, scenario: own, task: own.task };
}
