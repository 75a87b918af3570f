import { formatMoney } from './money.js';

export function receipt(number, paid) {
  return `Received ${formatMoney(paid)} for invoice ${number}. Thank you.`;
}
