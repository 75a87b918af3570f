import { approvalEvents } from '../../../evidence/approval-events.ts';
import type { EventOf, RecordSchema } from '../../../evidence/record.ts';
import { RECORD_FORMAT as format } from '../../record/events.ts';
import { author } from '../record.ts';

/** A model's reading of skills, as a patch to the project's file. */
export const READING_RECORD = {
  kind: 'reading',
  format,
  events: (z) => ({
    'reading-opened': {
      format: z.number(),
      skills: z.string().array(),
      file: z.string(),
      /** The hash of the file that the patch was made for, or null if there was none. */
      before: z.string().nullable(),
      author: author(z),
      notices: z.string().array(),
    },
    ...approvalEvents(z),
  }),
} satisfies RecordSchema;

export type ReadingEvent = EventOf<typeof READING_RECORD>;
export type ReadingOpened = Extract<ReadingEvent, { type: 'reading-opened' }>;

export const titleOfReading = (skills: readonly string[]): string =>
  skills.length > 3 ? `${skills.length} skills` : skills.join(', ');
