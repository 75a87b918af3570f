import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { MatchResult } from '../arena/results.ts';
import { htmlReport } from '../reports/html.ts';
import { oneLine } from '../reports/terminal/page.ts';
import { CrashtestError } from '../system/errors.ts';
import { packageVersion } from '../system/paths.ts';
import { withStore } from './store.ts';

interface Reporter {
  /** Where it writes when no file is named. */
  file: string;
  render(match: MatchResult): Promise<string>;
}

const REPORTERS = new Map<string, Reporter>([
  [
    'html',
    {
      file: 'crashtest.html',
      render: html,
    },
  ],
  ['json', { file: 'crashtest.json', render: async (match) => `${JSON.stringify(match, null, 2)}\n` }],
]);

async function html({ id }: MatchResult): Promise<string> {
  const { exportBundle, serialise } = await import('../evidence/bundle/export.ts');
  const { RIGS } = await import('../verify/rigs.ts');
  const bundle = await withStore((store) => exportBundle(store, id, { rigs: RIGS, madeBy: packageVersion() }));
  return htmlReport(serialise(bundle));
}

export const REPORTER_NAMES = [...REPORTERS.keys()].join(' or ');

/** Reads `NAME` or `NAME=FILE`. */
export function reporter(value: string, earlier: Reporter[] = []): Reporter[] {
  const [name = '', ...rest] = value.split('=');
  const known = REPORTERS.get(name);
  if (!known) throw new InvalidArgumentError(`Choose ${REPORTER_NAMES}, with =FILE if you like.`);
  return [...earlier, { ...known, file: rest.join('=') || known.file }];
}

export type Reporters = readonly Reporter[];

/** Refuses, before any trial is paid for, a file that can't be written. */
export async function checkReports(reporters: Reporters): Promise<void> {
  for (const { file } of reporters) {
    (await import('../evidence/bundle/file.ts')).checkTarget(file, true);
    if (!existsSync(dirname(file)))
      throw new CrashtestError('bad-options', 'Its folder does not exist.', { file, next: 'Make it first.' });
  }
}

export async function writeReports(reporters: Reporters, match: MatchResult): Promise<void> {
  for (const { file, render } of reporters) {
    (await import('../evidence/bundle/file.ts')).writeWhole(file, Buffer.from(await render(match)), true);
    process.stderr.write(`${oneLine(`Wrote ${file}`)}\n`);
  }
}
