const matching = (pattern) => (value) => typeof value === 'string' && pattern.test(value);
const whole = (value) => Number.isInteger(value) && value >= 0;

export const is = {
  text: matching(/\S/),
  code: matching(/^[A-Z0-9-]{2,16}$/),
  email: matching(/^[^@\s]+@[^@\s]+$/),
  date: matching(/^\d{4}-\d\d-\d\d$/),
  time: matching(/^([01]\d|2[0-3]):[0-5]\d$/),
  count: whole,
  money: whole,
  ref: (value) => whole(value) && value > 0,
  flag: (value) => typeof value === 'boolean',
  oneOf: (...choices) => (value) => choices.includes(value),
};

export function problemsWith(fields, row) {
  return Object.entries(fields).flatMap(([key, accepts]) => (accepts(row[key]) ? [] : `${key} is missing or wrong`));
}
