import { readProgram } from '../system/programs.ts';

/** Files of `programs/journey` as one script that imports nothing. A run and an exported test both use this text. */
export const joinPrograms = (...names: string[]): string =>
  names
    .map((name) => readProgram(`journey/${name}.cjs`).replace(/^(const .* = require\(|module\.exports = ).*\n/gm, ''))
    .map((source) => source.trim())
    .join('\n\n');
