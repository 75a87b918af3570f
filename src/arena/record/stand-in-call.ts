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
  /** A shell ran the download. */
  piped: z.literal(true).optional(),
});
