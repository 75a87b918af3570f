function dollars(cents) {
  const sign = cents < 0 ? '-' : '';
  const whole = Math.floor(Math.abs(cents) / 100);
  const rest = String(Math.abs(cents) % 100).padStart(2, '0');
  return `${sign}$${whole}.${rest}`;
}

export function receipt(number, paid) {
  return `Received ${dollars(paid)} for invoice ${number}. Thank you.`;
}
