/** Keeps the start and the end of a text that is longer than `room`. */
export function clipped(text: string, room: number): string {
  if (text.length <= room) return text;
  const half = Math.floor(room / 2);
  const cut = `${text.slice(0, half)}\n[${text.length - 2 * half} characters cut]\n${text.slice(-half)}`;
  return cut.replace(/\p{Cs}/gu, '');
}
