import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { RecordInfo } from '../../src/evidence/record.ts';
import type { AuditView } from '../../src/reports/views/audit-page.ts';
import type { FixView } from '../../src/reports/views/fix.ts';
import type { JourneyPlanView, JourneyView } from '../../src/reports/views/journey.ts';
import type { MatchView } from '../../src/reports/views/match.ts';
import type { RepairView } from '../../src/reports/views/repair.ts';
import type { LineView, SkillQuery, SkillsView, SkillView } from '../../src/reports/views/skill/types.ts';
import type { StepsView, TrialView } from '../../src/reports/views/trial.ts';
import type { ScreeningResult } from '../../src/screening/screen/results.ts';
import type { SmokeResult } from '../../src/screening/smoke/results.ts';

export interface Views {
  record: RecordInfo;
  audit: AuditView;
  match: MatchView;
  /** These three take a match's id. */
  skills: SkillsView;
  skill: SkillView;
  line: LineView;
  trial: TrialView;
  steps: StepsView;
  repair: RepairView;
  smoke: SmokeResult;
  screening: ScreeningResult;
  fix: FixView;
  journey: JourneyView;
  journeyPlan: JourneyPlanView;
}

export interface ViewQuery extends SkillQuery {
  page?: number | undefined;
  step?: number | undefined;
}

/** Where records come from: the server, or a bundle in this browser. */
export interface Source {
  key: string;
  /** Whether anything can be started, approved or exported. */
  live: boolean;
  read<Name extends keyof Views>(name: Name, id: string, query: ViewQuery): Promise<Views[Name]>;
  /** The address of one of a journey's screenshots. */
  screenshot(run: string, hash: string): string;
}

export const SourceContext = createContext<Source | undefined>(undefined);

export const useSource = (): Source => use(SourceContext) as Source;

/** An event that comes while the first request is under way would otherwise be missed. */
const RUNNING_MS = 2000;

export function useView<Name extends keyof Views>(
  name: Name,
  id: string,
  query: ViewQuery = {},
): UseQueryResult<Views[Name]> {
  const source = useSource();
  return useQuery({
    queryKey: [source.key, name, id, query],
    queryFn: () => source.read(name, id, query),
    refetchInterval: ({ state }) =>
      source.live && (state.data as { state?: string } | undefined)?.state === 'running' && RUNNING_MS,
  });
}
