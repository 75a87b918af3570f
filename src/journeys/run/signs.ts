// biome-ignore-all lint/performance/useDomNodeTextContent: only text that is shown counts
/* The signs of payment on a page. None depends on its language. */
import type { Frame } from 'playwright-core';
import { isCardField } from '../plan/paying.ts';
import type { Node } from './in-page.ts';

/** These codes are everyday words too. */
const WORDS = ['ALL', 'CUP', 'TOP', 'TRY', 'PEN', 'GEL', 'MOP', 'SOS', 'BOB', 'AMD', 'PHP'];
const CODES = Intl.supportedValuesOf('currency').filter((code) => !WORDS.includes(code));
const SHORT = `${CODES.join('|')}|[Kk]r|zł|Kč|Ft|lei|лв|руб|грн|TL|Rs|Rp|RM|Fr|đ|[Ee]uros?|[Dd]ollars?|[Pp]esos?`;
const SYMBOL = '\\p{Sc}|[円元원]|บาท|ريال|درهم|تومان|ر\\.س|د\\.إ';
const GAP = '[\\s\\p{Cf}]{0,3}';

export const AMOUNT = new RegExp(
  `(?:${SYMBOL}|(?<!\\p{L})(?:${SHORT})\\.?)${GAP}\\p{Nd}|\\p{Nd}(?:[.,][-–])?${GAP}(?:${SYMBOL}|(?:${SHORT})(?!\\p{L}))`,
  'u',
);

const BRAND = '\\b(?:visa|master ?card|maestro|amex|american express|jcb|unionpay|diners club)\\b';

/** The last digits of a card, after a mask or its network's name. A year or a phone number there is no card. */
export const STORED_CARD = new RegExp(
  `(?:[•●*·∙]{4}|\\bx{4})[\\s-]?\\d{4}(?!\\d)|${BRAND}\\D{0,30}(?!20[0-4]\\d)\\d{4}(?!\\d|[ -]\\d{3})`,
  'iu',
);

const PROVIDERS =
  /\/\/[^/?#]*\b(stripe|paypal|adyen|braintree(gateway)?|klarna|squareup|squarecdn|mollie|razorpay|paddle|worldpay|payu|alipay|mercadopago|paystack|recurly|chargebee|checkout\.com|authorize\.net|pay\.google)\b/i;

interface Piece {
  kind: 'text' | 'field' | 'frame';
  text: string;
  top: number;
  bottom: number;
  /** It is in a menu, or in the page's own header or footer. */
  aside: boolean;
}

declare const Range: new () => Pick<Node, 'getBoundingClientRect'> & { selectNodeContents(node: Node): void };

/** Sent to the page as source. A short element is read whole, since an amount is often in several. */
function readPieces(nodes: Node[]): Piece[] {
  const range = new Range();
  return nodes.flatMap((node): Piece[] => {
    if (!node.checkVisibility()) return [];
    const attributes = (...names: string[]): string => names.map((name) => node.getAttribute(name) ?? '').join(' ');
    // Text can take up little of its box.
    range.selectNodeContents(node);
    const { y: top, bottom } = (node.textContent ? range : node).getBoundingClientRect();
    const aside = Boolean(node.closest('nav, header, footer') && !node.closest('main, form, dialog, article'));
    const piece = (kind: Piece['kind'], text: string): Piece => ({ kind, text, top, bottom, aside });
    if (node.matches('iframe')) return [piece('frame', attributes('allow', 'src'))];
    if (node.matches('input:is([type=submit], [type=button], [readonly], :disabled)'))
      return [piece('text', node.value ?? ''), piece('field', attributes('autocomplete'))];
    if (node.matches('input:not([type=checkbox], [type=radio]), textarea')) {
      const labels = [...(node.labels ?? [])].map((label) => label.innerText).join(' ');
      return [piece('field', `${attributes('autocomplete', 'name', 'id', 'aria-label', 'placeholder')} ${labels}`)];
    }
    const own = [...node.childNodes].map((child) => (child.nodeType === 3 ? child.textContent : ' ')).join('');
    const short = bottom - top < 100 && (node.textContent ?? '').length < 200;
    const text = short ? `${own} | ${node.innerText ?? ''}` : own;
    return /\p{Nd}/u.test(text) ? [piece('text', text)] : [];
  });
}

export interface Signs {
  /** A means of payment, in words. */
  means: string | undefined;
  /** Where the amounts are. */
  amounts: Pick<Piece, 'top' | 'bottom' | 'aside'>[];
}

export async function readSigns(frames: readonly Frame[]): Promise<Signs> {
  const pieces = (await Promise.all(frames.map((frame) => frame.locator('*').evaluateAll(readPieces)))).flat();
  const all = (kind: Piece['kind'], test: (text: string) => boolean): Piece[] =>
    pieces.filter((piece) => piece.kind === kind && test(piece.text));
  const means = {
    'a card field': all('field', isCardField),
    "a payment provider's frame": all('frame', (text) => PROVIDERS.test(text) || /^[^/]*\bpayment\b/.test(text)),
    'a stored card': all('text', (text) => STORED_CARD.test(text)),
  };
  return {
    means: Object.entries(means).find(([, found]) => found.length > 0)?.[0],
    amounts: all('text', (text) => AMOUNT.test(text)),
  };
}
