import { formatMoney } from './money.js';

export function invoice(number, items) {
  const total = items.reduce((sum, { cents }) => sum + cents, 0);
  const lines = items.map(({ name, cents }) => `${name}: ${formatMoney(cents)}`);
  return [`Invoice ${number}`, ...lines, `Total: ${formatMoney(total)}`].join('\n');
}
