import { useCallback } from 'react';
import { useLocation, useRouter } from 'wouter';
import type { SkillQuery } from '../../../src/reports/views/skill/types.ts';

export interface Places {
  /** What the address names. Whatever it leaves out is the worst that there is. */
  asked: SkillQuery;
  hrefOf(place: SkillQuery): string;
  go(place: SkillQuery, options?: { replace: boolean }): void;
}

const readNumber = (text: string | null): number | undefined =>
  /^\d{1,9}$/.test(text ?? '') ? Number(text) : undefined;

/** The selection lives in the address, so that a reload, Back and a link all keep it. */
export function usePlaces(): Places {
  const [location, navigate] = useLocation();
  const router = useRouter();
  // The router's own `useSearch` decodes once already, which would misread a file with % in its name.
  const params = new URLSearchParams(router.searchHook(router));
  const hrefOf = useCallback(
    (place: SkillQuery): string => {
      const given = Object.entries(place).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
      return given.length > 0 ? `${location}?${new URLSearchParams(given)}` : location;
    },
    [location],
  );
  return {
    asked: {
      skill: readNumber(params.get('skill')),
      file: params.get('file') || undefined,
      line: readNumber(params.get('line')),
    },
    hrefOf,
    go: useCallback((place, options) => navigate(hrefOf(place), options), [navigate, hrefOf]),
  };
}
