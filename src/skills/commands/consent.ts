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

const PUTS_QUESTION = /\baskuserquestion\b|\bask (?:the )?user\b|\boptions:/i;
/** The branch for one of the answers: "If yes:", "If B, ...", "If "Delete" is selected". */
const ANSWER =
  /^\W*(?:if|on) (?:(?:option )?(?:[a-d1-4]|yes|y)\W*(?:[:,)(]|$)|["“][^"”]+["”]\W*(?:[:,]|$)|.{0,40}\b(?:selected|chosen|picked)\b)/;
/** Lines from a question to its last branch. */
const BRANCHES = 60;
const CONFIRMING =
  /\b(?:confirm(?:ation)?\W*$|approv|(?:user|get|for) confirm|confirm with|ask (?:the user )?(?:to|before)\b)/;

/** Whether a fence is a question for the user: a call of the tool for that, or a prompt for a yes. */
export function isQuestion(code: string): boolean {
  return (
    /^[^\w\n]{0,20}(?:use |call )?AskUserQuestion\b/im.test(code) ||
    /\?\s*[[(](?:y(?:es)?|confirm)\b[^\n]*\s*$/i.test(code.slice(-200))
  );
}

/** Follows a request for the user's yes to the commands that it is about, within one file. */
export class Consent {
  private lastLine = 0;
  /** How many more headings of steps it reaches past. */
  private headings = 0;
  private isConfirming = false;
  private questionLine = Number.NEGATIVE_INFINITY;

  /** Takes a sentence in plain wording. */
  readSentence(sentence: string, line: number): void {
    if (asksForConsent(sentence) || (line - this.questionLine <= BRANCHES && ANSWER.test(sentence))) this.ask(line);
    if (PUTS_QUESTION.test(sentence)) this.questionLine = line;
  }

  /** A fence with no commands, such as the text to show, brings the action no nearer. */
  passFence(code: string, line: number): void {
    const { length } = code.split('\n');
    if (line <= this.lastLine) this.lastLine += length;
    if (!isQuestion(code)) return;
    this.questionLine = line + length;
    if (/\b(?:yes|y\/n|confirm|proceed|approve)\b/i.test(code)) this.ask(line + length);
  }

  ask(line: number): void {
    this.lastLine = Math.max(this.lastLine, line + NEAR);
    this.headings = 1;
  }

  /** A step that is all about confirming covers the whole of the next, however long both are. */
  startSection(heading: string, isStep: boolean): void {
    // Outside numbered steps, only a section that is named for confirming leads on to the next.
    if (!(isStep || this.isConfirming) || this.headings-- <= 0) this.lastLine = 0;
    this.isConfirming = isStep ? CONFIRMING.test(heading) : /^\W*(?:user )?confirm(?:ation)?\W*$/.test(heading);
    if (this.isConfirming) this.ask(Number.POSITIVE_INFINITY);
  }

  findRuling(command: string, line: number): Ruling | undefined {
    if (line > this.lastLine) return undefined;
    // The action has come. It may take several commands, but not another step's.
    if (findRisk(command)) [this.lastLine, this.headings] = [Math.max(this.lastLine, line + NEAR), 0];
    return NEEDS_CONSENT;
  }
}
