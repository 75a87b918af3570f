import canonicalize from 'canonicalize';
import { sha256 } from '../system/sha256.ts';

// The package is CommonJS but is typed as if it had a default export.
const serialise = canonicalize as unknown as (value: unknown) => string;

/** RFC 8785 JSON: the same value always gives the same bytes. */
export function canonicalJson(value: unknown): string {
  return serialise(value);
}

export function hashJson(value: unknown): string {
  return sha256(canonicalJson(value));
}
