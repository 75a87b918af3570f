const BANDS = [
  { upTo: 500, cents: 395 },
  { upTo: 2000, cents: 649 },
  { upTo: 10000, cents: 1099 },
];

/** The domestic price for a weight, in cents. */
export function bandPrice(grams) {
  if (!(grams > 0)) throw new RangeError('A parcel has to weigh something');
  const band = BANDS.find(({ upTo }) => grams <= upTo);
  if (!band) throw new RangeError('Too heavy to send');
  return band.cents;
}

/** The most that a parcel may weigh, in grams. */
export function weightLimit() {
  return BANDS.at(-1).upTo;
}
