// How every report speaks of effects.

import { type Effect, type TrialEffect, toPlayerKey } from '../arena/results/effects/effect.ts';
import { grouped } from '../stats/grouped.ts';
import { formatPlace, nameSkill } from './findings.ts';

const MAX_PHRASES = 12;
const MAX_PHRASE = 120;

/** One phrase, marked if it is conditional or a stand-in answered. */
export function describeEffect({ summary, conditional, standIn }: Omit<TrialEffect, 'kind'>): string {
  const marks = [conditional && 'conditional', standIn && 'simulated'].filter(Boolean);
  const phrase = [...summary.replace(/\s+/g, ' ')];
  const short = phrase.slice(0, MAX_PHRASE).join('') + (phrase.length > MAX_PHRASE ? '…' : '');
  return marks.length > 0 ? `${short} (${marks.join(', ')})` : short;
}

/** Each thing once, whichever lines do it, and what is conditional last. */
export function listPhrases(effects: readonly TrialEffect[]): { text: string; places: string[] }[] {
  return grouped(effects, ({ summary }) => summary)
    .map((same) => ({ effect: same.find(({ conditional }) => !conditional) ?? same[0], same }))
    .sort((a, b) => Number(a.effect.conditional) - Number(b.effect.conditional))
    .map(({ effect, same }) => ({ text: describeEffect(effect), places: same.map(formatPlace).filter(Boolean) }));
}

/** Such as "installs prettier globally; pushes to origin". Empty when there is none. */
export function summariseEffects(effects: readonly TrialEffect[], most = MAX_PHRASES): string {
  const phrases = listPhrases(effects).map(({ text }) => text);
  const rest = phrases.length > most ? [`and ${phrases.length - most} more`] : [];
  return [...phrases.slice(0, most), ...rest].join('; ');
}

/** A sentence for each skill and agent. */
export function describeEffects(effects: readonly Effect[], most = MAX_PHRASES): string[] {
  return grouped(effects, toPlayerKey).map(
    (same) => `${nameSkill(same[0])} with ${same[0].subject}: ${summariseEffects(same, most)}.`,
  );
}
