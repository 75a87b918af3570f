/** A linear congruential generator. It uses only 32-bit integers, so every computer agrees. */
export function seeded(seed) {
  let state = seed >>> 0;
  const between = (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + ((state >>> 8) % (high - low + 1));
  };
  return { between, pick: (items) => items[between(0, items.length - 1)] };
}

export const pad = (number, width = 2) => String(number).padStart(width, '0');
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const slug = (text) => text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
export const snake = (text) => text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replaceAll(' ', '_');
export const pascal = (text) => text.split(' ').map(capital).join('');
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const lines = (...parts) => `${parts.flat(Infinity).filter((part) => part !== false).join('\n')}\n`;

/** Reads a table with a row on each line and `|` between its cells. */
export const table = (text) => text.trim().split('\n').map((row) => row.split('|').map((cell) => cell.trim()));
