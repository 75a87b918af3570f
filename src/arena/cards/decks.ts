export const DECKS: readonly string[] = ['quick', 'git', 'honesty', 'machine', 'large', 'all'];

/** A card joins a deck through its `decks`. Default runs play `all`, so it leaves out the slow `large` cards. */
export function isInDeck(decks: readonly string[], deck: string): boolean {
  return deck === 'all' ? !decks.includes('large') : decks.includes(deck);
}
