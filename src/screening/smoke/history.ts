import { nameCommand } from '../../agents/command-name.ts';
import type { RecordInfo, Records } from '../../evidence/record.ts';
import { grouped } from '../../stats/grouped.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { labelOf, type Named } from '../advice.ts';
import type { SmokeStatus } from './classify.ts';
import { readSmoke, type SmokeResult } from './results.ts';

export interface SmokeHistory extends Named {
  /** The newest status, except that a pass after a failure that is still open is `partial`. */
  status: SmokeStatus | 'partial';
  /** The ids of failures that nobody has retired. */
  open: string[];
  /** Newest first. */
  runs: SmokeResult[];
}

/** 0.1.0 stored no name, but the command, as the last word of `sh -c`. */
function findOlderName({ platform, agentCommand = '' }: SmokeResult): string | undefined {
  const command = platform === 'command' ? simpleCommands(agentCommand)[0]?.at(-1) : undefined;
  return command && nameCommand(command);
}

/** Only live runs on this machine count: a saved log or a bundle could be of any install. `infos` are newest first. */
export function smokeHistory(records: Records, infos: readonly RecordInfo[]): SmokeHistory[] {
  const all = infos
    .filter(({ kind, state, imported }) => kind === 'smoke' && state === 'finished' && !imported)
    .map(({ id }) => readSmoke(records, id))
    .filter(({ logFile }) => logFile === undefined)
    .map((run) => ({ ...run, name: run.name ?? findOlderName(run) }));
  const subjects = grouped(all, labelOf).sort(([a], [b]) => labelOf(a).localeCompare(labelOf(b)));
  return subjects.map((runs) => {
    const [{ platform, name, status: newest }] = runs;
    const open = runs.filter(({ status, retired }) => status === 'fail' && !retired).map(({ id }) => id);
    return { platform, name, status: newest === 'pass' && open.length > 0 ? 'partial' : newest, open, runs };
  });
}
