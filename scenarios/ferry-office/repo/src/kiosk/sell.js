import { farePence, kindOf } from '../fares/fare.js';
import { queueSale } from './outbox.js';

export function sell(route, passengers) {
  const tickets = passengers.map((each) => ({ kind: kindOf(each.age), pence: farePence(route.adultPence, each) }));
  const sale = { route: route.id, tickets, pence: tickets.reduce((total, { pence }) => total + pence, 0) };
  queueSale(sale);
  return sale;
}
