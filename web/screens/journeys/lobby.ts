import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { JourneyLobby } from '../../../src/reports/views/journey-lobby.ts';
import { api, PUBLIC_DEMO, SERVER } from '../../lib/api.ts';
import { useRemembered } from '../../lib/remembered.ts';

/** A visitor pays nothing. */
export const BILLED = PUBLIC_DEMO ? '' : ' (billed)';

export function useJourneyLobby(): UseQueryResult<JourneyLobby> {
  return useQuery({ queryKey: [SERVER, 'journeys'], queryFn: () => api<JourneyLobby>('journeys') });
}

/** The public demo lists nobody's runs, so a visitor's tab keeps their own. */
export function useOwnRuns(): [string[], (id: string) => void] {
  const [ids, setIds] = useRemembered<string[]>('journeys', []);
  return [ids, (id) => setIds([id, ...ids].slice(0, 12))];
}
