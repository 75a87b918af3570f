import { CrashtestError } from '../../system/errors.ts';
import { fromBase64, portableHash, toBase64 } from '../portable.ts';
import { decode } from '../text.ts';
import { checkSize } from './parse.ts';
import type { Verification } from './verification.ts';

const SLOT = '<script id="bundle" type="application/octet-stream">';
const PAGE_HASH = /<!-- page sha256:([0-9a-f]{64}) -->$/;

export interface Unpacked {
  /** The bundle's own bytes. */
  bytes: Uint8Array;
  /** For an HTML report: what is known of the page around the bundle. */
  page?: Verification['page'];
}

/** Git and mail programs change line ends, which changes nothing that a browser shows. */
const hashPage = (page: string): string => portableHash(page.replaceAll('\r\n', '\n').trim());

/** Puts a bundle in the viewer's page. Base64 keeps any agent's text from ending the element. */
export function packReport(viewer: string, bundle: Uint8Array): string {
  const at = viewer.indexOf(SLOT);
  const hash = `<!-- page sha256:${hashPage(viewer)} -->`;
  return viewer.slice(0, at) + hash + SLOT + toBase64(bundle) + viewer.slice(at + SLOT.length);
}

/**
 * Takes the bundle out of an HTML report, of which nothing is run. Any other file is given back as it is.
 * Anyone can remove or recompute a page's hash, so only a page that equals the reader's own viewer is trusted.
 */
export function unpackReport(bytes: Uint8Array, file?: string, readViewer?: () => string | undefined): Unpacked {
  checkSize(bytes.length, file);
  if (!decode(bytes.subarray(0, 256)).trimStart().startsWith('<')) return { bytes };
  const refuse = (code: string, problem: string): never => {
    throw new CrashtestError(code, problem, { file, next: 'Get a fresh copy, or write one with `crashtest report`.' });
  };
  const [before = '', rest, ...more] = decode(bytes).split(SLOT);
  if (rest === undefined) return refuse('not-a-bundle', 'This page is not a Crashtest report.');
  const end = rest.indexOf('</script>');
  if (end === -1) return refuse('bundle-mangled', 'This report is damaged: it is cut short.');
  if (end === 0) return refuse('not-a-bundle', 'This is the empty viewer, which holds no bundle.');
  const claimed = PAGE_HASH.exec(before)?.[1];
  const hash = hashPage(before.replace(PAGE_HASH, '') + SLOT + rest.slice(end));
  const isAltered = more.length > 0 || (claimed !== undefined && claimed !== hash);
  const page = isAltered ? 'altered' : hash === hashPage(readViewer?.() ?? '') ? 'own' : 'unchecked';
  try {
    return { bytes: fromBase64(rest.slice(0, end)), page };
  } catch {
    return refuse('bundle-mangled', 'This report is damaged: its bundle is not Base64.');
  }
}
