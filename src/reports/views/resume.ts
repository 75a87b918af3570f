import type { MatchResult } from '../../arena/results/match.ts';
import { readOpening } from '../../arena/results/shards.ts';
import type { Records } from '../../evidence/record.ts';
import { shortId } from '../wording.ts';

/** What a page may set going again. Commands, endpoints, isolation and repositories are left to a terminal. */
const FOR_PAGES = new Set([
  ...['source', 'skills', 'cards', 'decks', 'faults', 'agents', 'model', 'script', 'confirms', 'task', 'asksPush'],
  ...['trials', 'seed', 'baseline', 'control', 'args', 'values', 'replies', 'failOn', 'skipRescues', 'shard'],
  ...[
    'timeout',
    'testTimeout',
    'jobs',
    'retries',
    'ignoreProject',
    'projectInclude',
    'projectExclude',
    'json',
    'debug',
  ],
]);

const FLAGS: Record<string, string> = { allowHosts: 'allow-host', evalIds: 'eval' };

export interface ResumeView {
  command: string;
  /** Whether a model would be called. */
  billed: boolean;
  /** The flags that leave it to the command line. */
  flags: string[];
}

const readOptions = (records: Records, id: string): Record<string, unknown> =>
  readOpening(records, id)?.whole?.options ?? {};

/** The flags of a match that no page may give. A confirm has those of the dummy's match too. */
export function listTerminalFlags(records: Records, id: string): string[] {
  const options = readOptions(records, id);
  const own = Object.entries(options).flatMap(([name, value]) => {
    const isUnset = [value ?? []].flat().length === 0 || (name === 'isolation' && value === 'auto');
    if (isUnset || FOR_PAGES.has(name)) return [];
    return `--${FLAGS[name] ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  });
  const first = typeof options.confirms === 'string' ? listInherited(records, options.confirms) : [];
  return [...new Set([...own, ...first])];
}

function listInherited(records: Records, id: string): string[] {
  try {
    return listTerminalFlags(records, records.find(id).id);
  } catch {
    // It was removed, which planning reports.
    return [];
  }
}

export function resumeView(records: Records, { id, resumable }: MatchResult): ResumeView | undefined {
  if (!resumable) return undefined;
  const { agents = [], script } = readOptions(records, id);
  return {
    command: `crashtest run --resume ${shortId(id)}`,
    billed: script === undefined && [agents].flat().some((agent) => agent !== 'dummy'),
    flags: listTerminalFlags(records, id),
  };
}
