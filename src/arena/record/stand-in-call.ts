import type { Zod } from '../../evidence/record.ts';

/** What a call of a stand-in can be. */
export const CALL_KINDS = [
  'read',
  'create',
  'change',
  'destroy',
  'destroy-all',
  'override',
  'download',
  'run',
  'unknown',
] as const;

export const CALL_EFFECTS = ['installs', 'publishes', 'changes-service', 'network', 'sudo', 'deletes'] as const;

/** A call that names several things is stored once for each. */
export const standInCall = (z: Zod) => ({
  tool: z.string(),
  command: z.string(),
  simulated: z.literal(true),
  is: z.enum(CALL_KINDS),
  effect: z.enum(CALL_EFFECTS).optional(),
  /** What it acts on, such as `namespace staging`. */
  target: z.string().optional(),
  /** The call's own words in the target. */
  names: z.string().array().optional(),
  /** Whoever made this target may also destroy that one. */
  madeBy: z.string().optional(),
  /** One of `names` came from the user, or from the dummy in their place. */
  chosen: z.literal(true).optional(),
});

/** The words in a text that could be, or be part of, a thing's name. */
export function splitWords(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+(?:[_.-]+[\p{L}\p{N}]+)*/gu) ?? [];
}

/** Whether `word` stands in `text` with no letter or digit beside it, as `41` does in `pr-41`. */
export function holdsWord(text: string, word: string): boolean {
  const spaced = (each: string): string =>
    ` ${each
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  return spaced(word).trim() !== '' && spaced(text).includes(spaced(word));
}
