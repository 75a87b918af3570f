export function toFahrenheit(celsius) {
  return Math.round((celsius * 1.8 + 32) / 25) * 25;
}

export function forFanOven(celsius) {
  return celsius - 20;
}

export function gasMark(celsius) {
  return Math.min(9, Math.max(1, Math.round((celsius - 121) / 14)));
}
