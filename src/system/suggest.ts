import { closest, distance } from 'fastest-levenshtein';

const MAX_WORD = 100;

/** The choice that a mistyped word most likely meant, if one is close enough. */
export function likelyMeant(word: string, choices: readonly string[]): string | undefined {
  if (choices.length === 0 || word.length > MAX_WORD) return undefined;
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const best = closest(plain(word), choices.map(plain));
  const near = distance(plain(word), best) <= Math.max(2, Math.floor(best.length / 3));
  return near ? choices.find((choice) => plain(choice) === best) : undefined;
}

/** A next step for a word that is none of `choices`. */
export function suggestion(word: string, choices: readonly string[]): string {
  const meant = likelyMeant(word, choices);
  return meant ? `Did you mean ${meant}?` : `Choose from: ${choices.join(', ')}.`;
}
