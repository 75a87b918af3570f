import { CrashtestError, messageOf } from '../../system/errors.ts';
import { canonicalJson } from '../canonical.ts';
import { decode } from '../text.ts';
import { BUNDLE_FORMAT, BUNDLE_VERSION, type Bundle, bundleSchema, MAX_BUNDLE_BYTES } from './format.ts';

const AGAIN = 'Get a fresh copy, or make one with `crashtest export`.';

export function checkSize(size: number, file?: string): void {
  if (size <= MAX_BUNDLE_BYTES) return;
  throw new CrashtestError('bundle-too-large', `A bundle may hold at most ${MAX_BUNDLE_BYTES / 2 ** 20} MB.`, {
    file,
    next: 'Export its trials one at a time.',
  });
}

/** Checks a bundle's shape, and none of its hashes. `file` is for messages. */
export function parseBundle(bytes: Uint8Array, file?: string): Bundle {
  checkSize(bytes.length, file);
  const mangled = (problem: string): CrashtestError =>
    new CrashtestError('bundle-mangled', `This bundle is damaged: ${problem}.`, { file, next: AGAIN });
  const foreign = (): CrashtestError =>
    new CrashtestError('not-a-bundle', `This is ${bytes.length > 0 ? 'not' : 'empty, not'} a Crashtest bundle.`, {
      file,
      next: 'Give a file that `crashtest export` wrote, and unpack it first if it is compressed.',
    });
  const text = decode(bytes);
  let value: Partial<Record<keyof Bundle, unknown>> | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw text.includes(BUNDLE_FORMAT) ? mangled(`it is cut short or is not JSON (${messageOf(error)})`) : foreign();
  }
  if (value?.format !== BUNDLE_FORMAT) throw foreign();
  if (typeof value.version === 'number' && value.version > BUNDLE_VERSION) {
    throw new CrashtestError('bundle-too-new', `This bundle has format ${value.version}, from a newer Crashtest.`, {
      file,
      next: 'Upgrade Crashtest to read it.',
    });
  }
  const [issue] = bundleSchema.safeParse(value).error?.issues ?? [];
  if (issue) throw mangled(`at ${issue.path.join('.') || 'its top level'}, ${issue.message.replace(/^I/, 'i')}`);
  // The schema's copy is not used: it would drop a key such as `__proto__`, which the hashes must see.
  const bundle = value as Bundle;
  for (const { id, events } of bundle.records) {
    for (const { seq, body } of events) {
      try {
        canonicalJson(body);
      } catch (error) {
        throw mangled(`event ${seq} of record ${id} can't be hashed (${messageOf(error)})`);
      }
    }
  }
  return bundle;
}
