import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Collected } from '../../evidence/gc.ts';
import { gcReport } from '../../reports/terminal/store.ts';
import { print } from '../terminal/output.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function addGc(program: Command): void {
  program
    .command('gc')
    .description('free space by removing old records that nothing needs')
    .addOption(
      new Option('--older-than <age>', 'how long since their last event: a number and s, m, h, d or w')
        .argParser(parseAge)
        .default(parseAge('30d'), '30d'),
    )
    .option('--dry-run', 'only say what would go')
    .action(gc);
}

function parseAge(value: string): number {
  const [, count, unit = ''] = /^(\d{1,5})([smhdw])$/.exec(value) ?? [];
  if (count) return Number(count) * (UNIT_MS[unit] ?? 0);
  throw new InvalidArgumentError('Write it like 30d, with s, m (minutes), h, d or w. 0s takes all that can go.');
}

async function gc(
  { olderThan, dryRun = false }: { olderThan: number; dryRun?: boolean },
  command: Command,
): Promise<void> {
  const { defaultHome, publicDemoHome, Store } = await import('../../evidence/store.ts');
  const { collect } = await import('../../evidence/gc.ts');
  const { arenaNeeds } = await import('../../arena/results/needs.ts');
  const { screeningNeeds } = await import('../../screening/needs.ts');
  const cutoff = new Date(Date.now() - olderThan).toISOString();
  const stores: Collected[] = [];
  for (const home of [defaultHome(), ...(existsSync(join(publicDemoHome(), 'store.db')) ? [publicDemoHome()] : [])]) {
    const store = new Store(home);
    const needs = [arenaNeeds, screeningNeeds];
    stores.push(await collect(store, { cutoff, dryRun, needs }).finally(() => store.close()));
  }
  const result = { dryRun, cutoff, freedBytes: stores.reduce((sum, { freedBytes }) => sum + freedBytes, 0), stores };
  print(command, result, (screen) => gcReport(result, screen));
}
