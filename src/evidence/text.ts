/** The encoding that a byte order mark names, or else UTF-8. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
}

/** A file's text, without its byte order mark. A missing file is empty. */
export function decode(bytes: Uint8Array = new Uint8Array()): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** The same with LF line ends, for text that is read by the line. */
export const decodeText = (bytes?: Uint8Array): string => decode(bytes).replace(/\r\n?/g, '\n');

/** For text that must give the same bytes again, such as a patch. `fatal` throws unless it is UTF-8. */
export function decodeExactly(bytes: Uint8Array | undefined, { fatal = false } = {}): string {
  return new TextDecoder('utf-8', { fatal, ignoreBOM: true }).decode(bytes);
}
