import { formatMoney } from './money.js';

export function reminder(number, owed, daysLate) {
  return `Invoice ${number} is ${daysLate} days late. Please pay ${formatMoney(owed)}.`;
}
