import { sha256 } from '../system/sha256.ts';
import { canonicalJson } from './canonical.ts';

export { canonicalJson };

export function hashJson(value: unknown): string {
  return sha256(canonicalJson(value));
}
