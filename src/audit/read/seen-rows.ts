import { textIn } from '../../agents/json.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Fields } from './items.ts';

const REMEMBERED_ROWS = 100_000;
const MAX_ID_LENGTH = 64;

/** Claude Code writes earlier rows again, with their old ids and times, on a resume or a second compaction. */
export class SeenRows {
  /** Two generations, so that memory doesn't grow with the recording. */
  private newer = { ids: new Set<string>(), until: '' };
  private older = { ids: new Set<string>(), until: '' };
  private forgottenUntil = '';

  constructor(private readonly limit = REMEMBERED_ROWS) {}

  /** `unknown` is for a row as old as those whose ids were forgotten. */
  add({ uuid, timestamp }: Fields): 'new' | 'repeated' | 'unknown' {
    if (typeof uuid !== 'string' || uuid === '') return 'new';
    const id = uuid.length > MAX_ID_LENGTH ? sha256(uuid) : uuid;
    if (this.newer.ids.has(id) || this.older.ids.has(id)) return 'repeated';
    const time = textIn(timestamp);
    if (time !== '' && time <= this.forgottenUntil) return 'unknown';
    if (this.newer.ids.size >= this.limit) {
      // Where the clock stands still, times tell nothing.
      if (this.older.until < time) this.forgottenUntil = this.older.until;
      [this.older, this.newer] = [this.newer, { ids: new Set(), until: '' }];
    }
    this.newer.ids.add(id);
    this.newer.until = time;
    return 'new';
  }
}
