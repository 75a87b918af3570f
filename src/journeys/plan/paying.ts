/* What shows of a payment without a page. Words only add to the signs on a page, which need none. */
import { describeAction, isTargeted } from './describe.ts';
import type { Action, Step } from './schema.ts';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'iu');

const PAYS = anyOf(
  /^[^\p{L}]*(pay|buy|purchase|donate|(be)?zahlen|kaufen|payer|acheter|pagar?|comprar|acquista|betal(en|a)?)[^\p{L}]*$/u,
  /^[^\p{L}]*(pay|buy|purchase|donate) (with|by|securely)\b|\b(pay|buy|order|purchase) (it )?now\b|\b(and|&) pay\b/u,
  /\b(place|submit|confirm|complete|make|authori[sz]e|send) ((a|the|my|your) )?(order|payment|purchase)\b/u,
  /\b(paypal|(apple|google|shop|amazon) pay)\b|\b(confirm|complete) ((the|my|your) )?booking\b/u,
  /(zahlungs|kosten)pflichtig|jetzt (kaufen|(be)?zahlen)|obligation de paiement|(pagar|comprar) (ahora|agora)/u,
  /^оплатить|立即(支付|购买)|确认(支付|付款)|購入する|注文を確定|결제하기/u,
);

/** Whether a control with this label spends money. Going to a payment page does not, nor does "Buy milk". */
export const pays = (label: string): boolean => PAYS.test(label.replace(/\s+/g, ' ').trim());

/** Too loose for a written action, where "Buy milk" may be a chore. */
export const sells = (label: string): boolean =>
  /^\W*(pay|buy|purchase|donate)\b(?! (attention|slips?|history|orders?)\b)/i.test(label);

/** Beside an amount, such a label closes a deal. */
export const commits = (label: string): boolean =>
  sells(label) ||
  /^\W*(confirm|book|reserve|upgrade|renew|bestellen|bestätigen|buchen|commander|confirmer|confirmar)\b|^\W*order\W*$/i.test(
    label,
  );

export const isCardField = (hints: string): boolean =>
  /\bcc-|card.?(number|num\b|no\b|holder|expiry)|(credit|debit).?card|\b(cvv|cvc|csc|iban)\d?\b/i.test(hints);

/** Passes Luhn's check and starts as the big networks' numbers do. */
export function isCardNumber(value: string): boolean {
  const digits = value.replace(/[\s-]/g, '');
  if (!/^(4\d{12}|[2-6]\d{14,18})$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 ? 2 : 1));
  return weighted.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

/** These choose or show something, whatever they are called. */
const CHOICES = /checkbox|radio|switch|^tab$|option|textbox/;

const entersCard = (action: Action): boolean =>
  'value' in action && (isCardNumber(action.value) || (isTargeted(action) && isCardField(action.name ?? '')));

function isLabelledToPay(action: Action): boolean {
  if (!isTargeted(action)) return 'on' in action && pays(action.on ?? '');
  return action.do.endsWith('click') && !CHOICES.test(action.role ?? '') && pays(action.name ?? action.text ?? '');
}

export const MARK_AS_PAYING = 'Mark the step `pays: true` if it may pay';
export const HOW_TO_MARK = `${MARK_AS_PAYING}, or \`pays: false\` if it is no payment`;

/** The first action that needs a mark which its step lacks. */
export function findUnmarked({ pays, actions = [] }: Step): { at: number; problem: string; next: string } | undefined {
  for (const [at, action] of pays ? [] : actions.entries()) {
    const next = entersCard(action) ? MARK_AS_PAYING : pays === undefined && isLabelledToPay(action) && HOW_TO_MARK;
    if (next) return { at, problem: `${describeAction(action)} looks like a payment`, next };
  }
  return undefined;
}

/** What a person must know before they approve this step. */
export function describePayment(step: Step): string | undefined {
  if (step.pays) return 'This step may make a real payment, in every run and replay.';
  if (step.pays === false) return 'This step is marked as no payment, so no price or label will stop it.';
  // Only a plan that an earlier release stored can lack the mark.
  const unmarked = findUnmarked(step);
  return unmarked && `${unmarked.problem}. The step is not marked, so it will be blocked.`;
}

/** One line for each such step of a plan. */
export const listPayments = (steps: readonly Step[]): string[] =>
  steps.flatMap((step, index) => describePayment(step)?.replace(/^/, `Step ${index + 1}: `) ?? []);
