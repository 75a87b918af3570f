const MAX_ESCAPE_DEPTH = 16;

const BACKSLASHED = /\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|x([\da-fA-F]{2})|([\s\S]))/g;
const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' };

/** `util.inspect` breaks a string after each line end. */
const INSPECT_JOINT = /\\n['"`] \+\n *['"`]/g;

const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|(lt|gt|amp|quot|apos));/gi;
const NAMES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

const toChar = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '');

/** One layer of JSON, JavaScript or Python quoting. */
function undoBackslashes(text: string): string {
  return text.replace(INSPECT_JOINT, '\\n').replace(BACKSLASHED, (_, a, b, c, d, single: string | undefined) => {
    return single === undefined ? toChar(Number.parseInt(a ?? b ?? c ?? d, 16)) : (LETTERS[single] ?? single);
  });
}

/** One layer of HTML or URL encoding. */
function undoWebEscapes(text: string): string {
  return text
    .replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
    .replace(ENTITY, (_, decimal, hex, name: string | undefined) => {
      return name ? (NAMES[name.toLowerCase()] ?? '') : toChar(decimal ? Number(decimal) : Number.parseInt(hex, 16));
    });
}

/**
 * Shows `visit` the text and each decoding of it, since the guidance may have escapes of its own that the next layer
 * would spoil. False if escapes are left at the bound.
 */
export function visitLayers(text: string, visit: (layer: string) => void): boolean {
  let layer = text;
  for (let depth = 0; depth <= MAX_ESCAPE_DEPTH; depth++) {
    visit(layer);
    // Python shows bytes as one escape each.
    if (depth > 0 && /[\xc2-\xf4][\x80-\xbf]/.test(layer)) visit(Buffer.from(layer, 'latin1').toString());
    const [unquoted, web] = [undoBackslashes(layer), undoWebEscapes(layer)];
    if (unquoted === layer && web === layer) return true;
    if (unquoted !== layer && web !== layer) visit(web);
    layer = unquoted === layer ? web : unquoted;
  }
  return false;
}
