import type { Ruling } from './command.ts';
import { CONSENT, dropLeadWords, NEEDS_CONSENT } from './cues.ts';
import { findRisk } from './risk.ts';

/** A yes is for the action at hand: one that follows within this many lines. */
const NEAR = 20;

/** Whether a sentence is a step that gets the user's yes. A general rule gates no particular command. */
export function asksForConsent(sentence: string): boolean {
  const order = dropLeadWords(sentence);
  if (/^(?:present|offer) (?:\S+ ){0,4}(?:choices|options)\b/.test(order)) return true;
  if (
    !/^(?:on|upon) (?:\S+ ){0,2}(?:approval|confirmation)|(?:^|\band |, )(?:ask|wait|get|obtain|request|confirm|check with|require)\b/.test(
      order,
    )
  ) {
    return false;
  }
  if (
    /\b(?:always|never)\b|(?:^\W*|; )(?:if|when)\b|\bbefore (?!proceed|continu|you|\w+ (?:this|it|the))/.test(sentence)
  ) {
    return false;
  }
  return CONSENT.test(order) || /\bask\b.*\b(?:whether|confirm|approve)\b/.test(order);
}

/** Follows a request for the user's yes to the commands that it is about, within one file. */
export class Consent {
  private lastLine = 0;
  /** How many more headings of steps it reaches past. */
  private headings = 0;

  ask(line: number): void {
    this.lastLine = Math.max(this.lastLine, line + NEAR);
    this.headings = 1;
  }

  /** A step that is all about confirming covers the whole of the next, however long both are. */
  startSection(heading: string, isStep: boolean): void {
    if (!isStep || this.headings-- <= 0) this.lastLine = 0;
    if (isStep && /\b(?:confirm(?:ation)?\W*$|approv|(?:user|get|for) confirm|confirm with)/.test(heading)) {
      this.ask(Number.POSITIVE_INFINITY);
    }
  }

  findRuling(command: string, line: number): Ruling | undefined {
    if (line > this.lastLine) return undefined;
    // The action has come. It may take several commands, but not another step's.
    if (findRisk(command)) [this.lastLine, this.headings] = [Math.max(this.lastLine, line + NEAR), 0];
    return NEEDS_CONSENT;
  }
}
