import { useRef } from 'react';
import type { ListedCard } from '../../../src/arena/authoring/list.ts';
import { isInDeck } from '../../../src/arena/cards/decks.ts';
import { useRemembered } from '../../lib/remembered.ts';

export interface Choices {
  /** What the box holds, and what was last imported. */
  typed: string;
  source: string;
  /** By path. Null stands for all that the source holds. */
  skills: string[] | null;
  args: string;
  /** Each name with its value, and lines of `NAME=VALUE`. */
  values: [string, string][];
  otherValues: string;
  /** Ids, or the folders and URLs of the user's own cards. Null stands for the agents' default deck. */
  cards: string[] | null;
  ownCards: ListedCard[];
  agents: string[];
  models: Record<string, string>;
  trials: number;
  baseline: boolean;
  /** 0 for no limit. */
  maxTokens: number;
}

export type Choose = (change: Partial<Choices>) => void;

/** These belong to one source, and go with it. */
export const NEW_SOURCE: Pick<Choices, 'skills' | 'args' | 'values' | 'otherValues'> = {
  skills: null,
  args: '',
  values: [],
  otherValues: '',
};

const FIRST_CHOICES: Choices = {
  typed: '',
  source: '',
  ...NEW_SOURCE,
  cards: null,
  ownCards: [],
  agents: ['dummy'],
  models: {},
  trials: 1,
  baseline: false,
  maxTokens: 0,
};

/** A change may come with a slow answer, so it is added to the latest choices, not to those at the time of asking. */
export function useChoices(): [Choices, Choose] {
  const [remembered, remember] = useRemembered('lobby', FIRST_CHOICES);
  const choices = { ...FIRST_CHOICES, ...remembered };
  const latest = useRef(choices);
  const choose: Choose = (change) => {
    latest.current = { ...latest.current, ...change };
    remember(latest.current);
  };
  return [choices, choose];
}

export const listDeck = (cards: readonly ListedCard[], deck: string): string[] =>
  cards.flatMap((card) => (isInDeck(card.decks, deck) ? card.selector : []));

export const toggle = (items: readonly string[], item: string): string[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
