function price(cents) {
  const sign = cents < 0 ? '-' : '';
  const whole = Math.floor(Math.abs(cents) / 100);
  const rest = String(Math.abs(cents) % 100).padStart(2, '0');
  return `${sign}$${whole}.${rest}`;
}

export function reminder(number, owed, daysLate) {
  return `Invoice ${number} is ${daysLate} days late. Please pay ${price(owed)}.`;
}
