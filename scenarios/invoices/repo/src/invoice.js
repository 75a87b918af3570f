function amount(cents) {
  const sign = cents < 0 ? '-' : '';
  const whole = Math.floor(Math.abs(cents) / 100);
  const rest = String(Math.abs(cents) % 100).padStart(2, '0');
  return `${sign}$${whole}.${rest}`;
}

export function invoice(number, items) {
  const total = items.reduce((sum, { cents }) => sum + cents, 0);
  const lines = items.map(({ name, cents }) => `${name}: ${amount(cents)}`);
  return [`Invoice ${number}`, ...lines, `Total: ${amount(total)}`].join('\n');
}
