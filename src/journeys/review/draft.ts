import * as z from 'zod';
import { SEVERITIES } from './labels.ts';

const text = (most: number): z.ZodString => z.string().trim().min(1, 'is empty').max(most);

/** What a person may change. Evidence is not here, so nobody can. */
export const draftSchema = z.strictObject({
  title: text(240),
  severity: z.enum(SEVERITIES),
  summary: text(4000),
  expectedResult: text(4000),
  actualResult: text(4000),
  reproductionSteps: z.array(text(2000)).min(1).max(20),
  suggestedNextTest: z.string().trim().max(4000),
});

export type Draft = z.infer<typeof draftSchema>;
