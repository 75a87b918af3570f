import { readFileSync } from 'node:fs';

export function hourlyLimit(domain) {
  const text = readFileSync(new URL('../config/limits.csv', import.meta.url), 'utf8');
  const rows = text.trim().split(/\r?\n/).slice(1).map((line) => line.split(','));
  const row = rows.find(([name]) => name === domain) ?? rows.find(([name]) => name === '*');
  return Number(row[1]);
}
