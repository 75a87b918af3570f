import { bandPrice } from './prices.js';

const ZONES = {
  domestic: { factor: 1, days: 2 },
  europe: { factor: 2, days: 5 },
  world: { factor: 3, days: 12 },
};

function zoneOf(name) {
  if (!Object.hasOwn(ZONES, name)) throw new RangeError(`Unknown zone: ${name}`);
  return ZONES[name];
}

/** The price of sending one parcel, in cents. */
export function quote({ grams, zone }) {
  return bandPrice(grams) * zoneOf(zone).factor;
}

/** The working days that standard delivery takes. */
export function deliveryDays(zone) {
  return zoneOf(zone).days;
}

/** The names for the checkout's menu. */
export function zoneNames() {
  return Object.keys(ZONES);
}
