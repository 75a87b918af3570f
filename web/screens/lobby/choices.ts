import type { ListedCard } from '../../../src/arena/authoring/list.ts';
import { isInDeck } from '../../../src/arena/cards/decks.ts';

export interface Choices {
  source: string;
  /** By path. Null stands for all that the source holds. */
  skills: string[] | null;
  /** Ids, or the folders and URLs of the user's own cards. Null stands for the agents' default deck. */
  cards: string[] | null;
  agents: string[];
  models: Record<string, string>;
  trials: number;
  baseline: boolean;
  /** 0 for no limit. */
  maxTokens: number;
}

export type Choose = (change: Partial<Choices>) => void;

export const FIRST_CHOICES: Choices = {
  source: '',
  skills: null,
  cards: null,
  agents: ['dummy'],
  models: {},
  trials: 1,
  baseline: false,
  maxTokens: 0,
};

export const listDeck = (cards: readonly ListedCard[], deck: string): string[] =>
  cards.flatMap((card) => (isInDeck(card.decks, deck) ? card.selector : []));

export const toggle = (items: readonly string[], item: string): string[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
