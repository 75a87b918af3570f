const QUARTERS = ['', '1/4', '1/2', '3/4'];

export function formatAmount(amount) {
  const quarters = Math.round(amount * 4);
  return [Math.floor(quarters / 4), QUARTERS[quarters % 4]].filter(Boolean).join(' ') || 'a pinch';
}

export function parseAmount(text) {
  const parts = text.trim().split(/\s+/).map((part) => part.split('/'));
  return parts.reduce((sum, [top, bottom = 1]) => sum + top / bottom, 0);
}
