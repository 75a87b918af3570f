import type { Usage } from '../../agents/events.ts';

export const GRADES = ['met', 'not-met', 'unclear'] as const;

/** What a model made of an eval's expectations. The judge never reads it. */
export interface Advice {
  eval: string;
  via: string;
  model?: string | undefined;
  usage?: Usage | undefined;
  /** Empty when there is a `note`. */
  expectations: { text: string; grade: (typeof GRADES)[number]; reason: string }[];
  /** Why there are no grades. */
  note?: string | undefined;
}
