import type { RecordInfo } from '../../evidence/record.ts';
import type { ShopMode } from '../../journeys/shop/modes.ts';

/** What a server offers for journeys, and its newest ones. */
export interface JourneyLobby {
  cases: { id: string; title: string; story: string; criterion: string; mode: ShopMode; expected: string }[];
  /** Whether a model may be asked for. It may still lack a key. */
  model: boolean;
  /** Only their names. */
  secrets: string[];
  repos: string[];
  canExport: boolean;
  runs: RecordInfo[];
  /** Those that wait for approval. */
  plans: RecordInfo[];
}
