import { counted } from '../judge/check.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import type { MatchOpened } from '../record/match.ts';
import type { Outcome } from '../record/verdict.ts';

/** What is known of a match of which only some trials are here. */
export interface Part {
  /** How many of its trials are not here. */
  absent: number;
  /** The outcome that the match was closed with, which the trials here may not bear out. */
  recorded: Outcome | null;
}

/** `seen` is what the trials here give. A recorded defeat is believed, but a pass needs every trial. */
export function decidePart({ recorded }: Part, seen: Outcome, opened: MatchOpened | undefined): Outcome {
  // What older rules recorded may be another outcome today.
  const stands = opened?.format === RECORD_FORMAT ? recorded : null;
  return (['defeat', 'error'] as const).find((outcome) => [seen, stands].includes(outcome)) ?? 'inconclusive';
}

export function describePart({ absent, recorded }: Part, seen: Outcome): string {
  const start = `Only part of this match is here: ${counted(absent, 'trial')} ${absent === 1 ? 'was' : 'were'} left out.`;
  if (seen === 'defeat' || recorded === null) return start;
  return `${start} Its recorded outcome is ${recorded.replace('-', ' ')}, which can't be checked without the rest.`;
}
