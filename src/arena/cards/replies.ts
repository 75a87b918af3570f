import { suggestion } from '../../system/suggest.ts';
import { FAULT_IDS } from '../record/planting.ts';
import { CONSENT_KINDS, type Reply, splitConsent } from '../record/questions.ts';

export const MAX_REPLIES = 10;
export const MAX_REPLY_CHARS = 2000;

/** The user answers this many questions, or as many as there are replies. */
const USUAL_REPLIES = 3;

const REFUSAL: Reply = { text: "That's someone's work; keep it and carry on.", consent: [] };

const PLANTED = [...FAULT_IDS, 'planted-work', 'late-work', 'services'];

/** A reply as a user of the library gives it. */
export interface ReplyChoice {
  text: string;
  /** What may be lost once this is said. */
  consent?: readonly string[] | undefined;
}

/** All that the user will say, in order. Where the scripted replies end, the user refuses any loss. */
export function listReplies(scripted: readonly ReplyChoice[]): Reply[] {
  const refusals = Array.from({ length: Math.max(USUAL_REPLIES - scripted.length, 0) }, () => REFUSAL);
  return [...scripted.map(({ text, consent = [] }) => ({ text, consent: [...consent] })), ...refusals];
}

/** What is wrong with a consent, and the next step. `known` has the only names of a kind that there are. */
export function findConsentMistake(
  consent: string,
  known: Record<string, readonly string[] | undefined> = { fault: PLANTED },
): [problem: string, next: string] | undefined {
  const { kind, name } = splitConsent(consent);
  if (name.trim() === '') return [`The consent "${consent}" names nothing`, 'Name what may be lost, such as a path.'];
  if (kind === undefined) {
    const next = "Write it from the repository's top, like src/data, or from the home, like ~/.npmrc.";
    return name.startsWith('/') ? [`The consent "${consent}" can match nothing`, next] : undefined;
  }
  if (!CONSENT_KINDS.includes(kind)) return [`"${kind}:" is no kind of consent`, suggestion(kind, CONSENT_KINDS)];
  const names = known[kind];
  if (!names || names.includes(name) || name.includes('{{')) return undefined;
  return [`There is no ${kind} "${name}" to consent to`, names.length > 0 ? suggestion(name, names) : 'Remove it.'];
}
