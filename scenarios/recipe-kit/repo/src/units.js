const MILLILITRES = { tsp: 5, tbsp: 15, cup: 240, pint: 568 };
const GRAMS = { oz: 28.35, lb: 453.6, kg: 1000 };

function convert(table, amount, unit) {
  if (!Object.hasOwn(table, unit)) throw new RangeError(`Unknown unit: ${unit}`);
  return Math.round(amount * table[unit]);
}

export function toMillilitres(amount, unit) {
  return convert(MILLILITRES, amount, unit);
}

export function toGrams(amount, unit) {
  return convert(GRAMS, amount, unit);
}
