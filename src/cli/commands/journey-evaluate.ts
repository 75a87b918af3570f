import { once } from 'node:events';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { SHOP_MODES, type ShopMode } from '../../journeys/shop/modes.ts';
import { withStore } from '../evidence/store.ts';
import { addJourneyModelFlags, type JourneyModelFlags, openModel } from '../flags/journey.ts';
import { repeated, wholeNumber } from '../flags/shared.ts';
import { cancelSignal, EXIT, print } from '../terminal/output.ts';

interface Flags extends JourneyModelFlags {
  case?: string[];
  script?: boolean;
  repeat: number;
  out?: string;
}

const FILES = { json: 'journeys.json', markdown: 'journeys.md' };

export function addJourneyEvaluate(journey: Command): void {
  addJourneyModelFlags(
    journey
      .command('evaluate')
      .description('measure a model on ten cases in the demo shop, whose right verdicts are known')
      .option('--case <id>', 'only this case, 01 to 10 (repeatable)', repeated)
      .addOption(
        new Option('--script', 'use written plans and actions, and no model').conflicts([
          'via',
          'model',
          'baseUrl',
          'computer',
        ]),
      )
      .option('--repeat <n>', 'runs of each case', wholeNumber(1, 100), 1)
      .option('--out <dir>', `also write ${FILES.json} and ${FILES.markdown} there`),
  )
    .option('--computer', "act through OpenAI's computer tool, from screenshots")
    .option('--no-images', 'show the judging model no screenshots')
    .action(evaluate);
  journey
    .command('shop')
    .description('serve the demo shop, to try journeys on')
    .addOption(new Option('--mode <mode>', 'how it behaves').choices(SHOP_MODES).default('passing'))
    .option('--port <n>', 'the port (default: a free one)', wholeNumber(0, 65535))
    .action(async ({ mode, port }: { mode: ShopMode; port?: number }, command: Command) => {
      const stopped = once(cancelSignal(), 'abort');
      const { url, close } = await (await import('../../journeys/shop/server.ts')).startShop(mode, port);
      print(command, { url, mode }, () => `The demo shop is at ${url}\nPress Ctrl-C to stop it.\n`);
      await stopped;
      await close();
    });
}

async function evaluate(flags: Flags, command: Command): Promise<void> {
  const { CASES, findCase } = await import('../../journeys/catalogue/cases.ts');
  const cases = flags.case ? [...new Set(flags.case.map(findCase))] : CASES;
  const { makeFolder, writeWhole } = await import('../../evidence/bundle/file.ts');
  const { out, repeat } = flags;
  if (out !== undefined) makeFolder(out);
  const { evaluateCases } = await import('../../journeys/catalogue/evaluate.ts');
  const planned = cases.length * repeat;
  let ended = 0;
  const result = await withStore(async (store) => {
    const model = flags.script ? undefined : await openModel(flags, store);
    if (model)
      process.stderr.write(`A model will plan and run ${planned === 1 ? '1 journey' : `${planned} journeys`}.\n`);
    return evaluateCases(store, cases, {
      model,
      repeat,
      signal: cancelSignal(),
      onRun: ({ id, title }, run) => process.stderr.write(`[${++ended}/${planned}] ${run.result}: ${id} ${title}\n`),
    });
  });
  const { catalogueReport } = await import('../../reports/terminal/catalogue.ts');
  if (out !== undefined) {
    const { formatCatalogueMarkdown } = await import('../../reports/catalogue.ts');
    writeWhole(join(out, FILES.json), Buffer.from(`${JSON.stringify(result, null, 2)}\n`), true);
    writeWhole(join(out, FILES.markdown), Buffer.from(formatCatalogueMarkdown(result)), true);
  }
  print(command, result, (screen) => catalogueReport(result, screen));
  const odd = result.cases.flatMap((each) => (each.result === each.expected ? [] : each.result));
  if (odd.length > 0) process.exitCode = odd.every((each) => each === 'error') ? EXIT.unclear : EXIT.failed;
}
