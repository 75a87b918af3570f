import type { Draft } from './draft.ts';

export const DRAFT_LABELS: Record<keyof Draft, string> = {
  title: 'Title',
  severity: 'Severity',
  summary: 'Summary',
  expectedResult: 'Expected',
  actualResult: 'Actual',
  reproductionSteps: 'Steps to reproduce',
  suggestedNextTest: 'Next test',
};

export const DRAFT_FIELDS = Object.keys(DRAFT_LABELS) as (keyof Draft)[];

export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
