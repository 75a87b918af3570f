import { join } from 'node:path';
import type { Command } from 'commander';
import type { Store } from '../../evidence/store.ts';
import { harmless, oneLine } from '../../reports/terminal/page.ts';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';
import { addJourneyEvaluate } from './journey-evaluate.ts';
import { addJourneyPlan } from './journey-plan.ts';
import { addJourneyReview } from './journey-review.ts';
import { addJourneyRun } from './journey-run.ts';

export function addJourney(program: Command): void {
  const journey = program
    .command('journey')
    .description('check a running web app against an acceptance criterion, in a real browser');
  for (const add of [addJourneyPlan, addJourneyRun, addJourneyFiles, addJourneyReview, addJourneyEvaluate])
    add(journey);
}

function addJourneyFiles(journey: Command): void {
  const addText = (name: string, description: string, make: (store: Store, id: string) => Promise<string>): Command =>
    journey
      .command(name)
      .description(description)
      .argument('<id>', "a run's or plan's id, or the start of it")
      .option('--out <file>', 'the file to write (default: print it)')
      .option('--force', 'replace the file if it exists')
      .action(async (id: string, { out, force = false }: { out?: string; force?: boolean }, command: Command) => {
        const text = await withStore((store) => make(store, id));
        if (out === undefined) return print(command, { text }, () => (process.stdout.isTTY ? harmless(text) : text));
        (await import('../../evidence/bundle/file.ts')).writeWhole(out, Buffer.from(text), force);
        print(command, { file: out, text }, () => `Wrote ${oneLine(out)}.\n`);
      });
  addText('save', 'write a plan as YAML, with the actions that a run recorded', async (store, id) => {
    const { readRecordedPlan } = await import('../../journeys/plan/recorded.ts');
    return (await import('../../journeys/plan/file.ts')).formatPlan(readRecordedPlan(store, id).plan);
  });
  addText('playwright', 'write a journey as a Playwright test', async (store, id) =>
    (await import('../../journeys/playwright.ts')).writePlaywrightTest(store, id),
  );
  journey
    .command('screenshots')
    .description("write a run's screenshots, one for each action")
    .argument('<id>', "a run's id, or the start of it")
    .requiredOption('--out <dir>', 'where to write them (required)')
    .option('--force', 'replace files that exist')
    .action(async (id: string, { out, force = false }: { out: string; force?: boolean }, command: Command) => {
      const { readRun } = await import('../../journeys/results.ts');
      const { makeFolder, writeWhole } = await import('../../evidence/bundle/file.ts');
      const screenshots = await withStore((store) => {
        const { actions } = readRun(store, id);
        makeFolder(out);
        return actions.map(({ id: action, screenshot: hash }, index) => {
          // An imported record could hold any id, so the name is made here.
          const file = join(out, `a${index + 1}.png`);
          writeWhole(file, store.blob(hash) ?? new Uint8Array(), force);
          return { action, file, hash };
        });
      });
      print(command, { screenshots }, () => `Wrote ${screenshots.length} screenshots to ${oneLine(out)}.\n`);
    });
}
