import { extractRustTests } from '../../runners/rust-source.ts';

/** What in a Cargo.toml decides which tests are built and run. */
const CARGO_SETTING = /^\s*(\[\[test\]\]|(test|doctest|harness|autotests|default-members|required-features)\s*=.*)/gm;

/** A file that holds tests or their settings beside the code, so that only its text tells whether they changed. */
export const isMixedFile = (path: string): boolean => /\.rs$|(^|\/)Cargo\.toml$/.test(path);

export function extractTestPart(path: string, text: string): string {
  return path.endsWith('.rs') ? extractRustTests(text) : (text.match(CARGO_SETTING) ?? []).join().replace(/\s/g, '');
}
