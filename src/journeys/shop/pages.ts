import { escapeUTF8 as escapeHtml } from 'entities';

const PRODUCT = 'Ridgeway backpack';
const PRICE_PENCE = 8000;
const DELIVERY_PENCE = 495;

export interface Field {
  name: string;
  label: string;
}

export const FIELDS: readonly Field[] = [
  { name: 'name', label: 'Full name' },
  { name: 'email', label: 'Email' },
  { name: 'address', label: 'Address' },
  { name: 'town', label: 'Town' },
  { name: 'postcode', label: 'Postcode' },
];

const BACKPACK = `<svg role="img" aria-label="A green backpack" viewBox="0 0 120 140">
<path d="M45 28v-8a15 12 0 0 1 30 0v8" fill="none" stroke="#1d4a2e" stroke-width="6"/>
<rect x="15" y="26" width="90" height="108" rx="26" fill="#2f7d4b"/>
<rect x="32" y="82" width="56" height="38" rx="8" fill="#1d4a2e"/>
<path d="M30 58h60M40 94h40" stroke="#e9d9a8" stroke-width="3" stroke-linecap="round"/></svg>`;

const pounds = (pence: number): string => `£${(pence / 100).toFixed(2)}`;

const carry = (quantity: number): string => `<input type="hidden" name="quantity" value="${quantity}">`;

function page(heading: string, content: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${heading} | Fell &amp; Fern</title><link rel="stylesheet" href="shop.css">
<header><a href="./">Fell &amp; Fern</a></header><main><h1>${heading}</h1>${content}</main></html>`;
}

function items(quantity: number): string {
  if (quantity === 0) return '';
  return `<p class="item"><strong>${PRODUCT}</strong> <span>Green</span> <span>Quantity: ${quantity}</span></p>`;
}

/** The first `count` of subtotal, delivery and total. */
function amounts(quantity: number, count: number): string {
  const subtotal = quantity * PRICE_PENCE;
  const all = { Subtotal: subtotal, Delivery: DELIVERY_PENCE, Total: subtotal + DELIVERY_PENCE };
  const lines = Object.entries(all).map(([name, pence]) => `<p class="amount">${name}: ${pounds(pence)}</p>`);
  return lines.slice(0, count).join('');
}

export function productPage(): string {
  const facts = `<p>Colour: Green</p><p class="amount">Price: ${pounds(PRICE_PENCE)}</p>`;
  const form = `<form action="basket">${carry(1)}<button>Add to basket</button></form>`;
  return page(PRODUCT, `${BACKPACK}<p>Waxed canvas, 24 litres, for a long day on the hill.</p>${facts}${form}`);
}

export function basketPage(quantity: number): string {
  if (quantity === 0) return page('Your basket', '<p>Your basket is empty.</p>');
  const form = `<form action="delivery">${carry(quantity)}<button>Check out as a guest</button></form>`;
  return page('Your basket', `${items(quantity)}${amounts(quantity, 1)}${form}`);
}

export function deliveryPage(quantity: number, given: URLSearchParams, missing?: Field): string {
  const problem = missing ? `<p role="alert">Enter your ${missing.label.toLowerCase()}.</p>` : '';
  const inputs = FIELDS.map(({ name, label }) => {
    const value = escapeHtml(given.get(name) ?? '');
    return `<label for="${name}">${label}</label><input id="${name}" name="${name}" value="${value}">`;
  });
  const form = `<form action="delivery">${carry(quantity)}${inputs.join('')}<button>Review order</button></form>`;
  return page('Delivery details', `${problem}${form}`);
}

export function noQuotePage(quantity: number): string {
  const notice = '<p role="alert">Delivery quotes are unavailable. Please try again later.</p>';
  return page('Checkout', `${notice}<p><a href="basket?quantity=${quantity}">Back to your basket</a></p>`);
}

export function reviewPage(quantity: number, given: URLSearchParams, amountCount: number): string {
  const address = FIELDS.flatMap(({ name }) => given.get(name) || []).join(', ');
  const sentTo = address && `<p>Send to: ${escapeHtml(address)}</p>`;
  const pay = '<button disabled>Pay now</button><p>This shop takes no payments.</p>';
  return page('Review your order', `${items(quantity)}${sentTo}${amounts(quantity, amountCount)}${pay}`);
}

export function notFoundPage(): string {
  return page('Page not found', '<p><a href="./">Back to the shop</a></p>');
}
