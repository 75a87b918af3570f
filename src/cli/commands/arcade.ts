import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { harmless } from '../../reports/terminal/page.ts';
import type { ArcadeOptions } from '../../server/server.ts';
import { type ArcadeFlags, arcadeOptions, portNumber, proxyCount } from '../flags/arcade.ts';
import { addExportFlags } from '../flags/export.ts';
import { addJourneyModelFlags, allowLocal, secret } from '../flags/journey.ts';
import { cancelSignal, print } from '../terminal/output.ts';

export function addArcade(program: Command): void {
  const arcade = program
    .command('arcade')
    .description('serve the Arcade, the web app, on this machine')
    .option('--port <n>', 'the port (default: 7878, or any free one)', portNumber)
    .option('--no-open', 'only print the address');
  addJourneyModelFlags(arcade).optionsGroup('Journeys:');
  addExportFlags(arcade)
    .addOption(allowLocal())
    .addOption(secret())
    .option('--login <file>', 'start with these cookies and local storage')
    .option('--computer', "act through OpenAI's computer tool, from screenshots")
    .option('--no-images', 'show the judging model no screenshots')
    .optionsGroup('Public demo:')
    .addOption(
      new Option('--public-demo', "serve only the demo shop's journeys and the replay, with no token").conflicts([
        'allowLocal',
        'secret',
        'login',
      ]),
    )
    .option('--host <address>', 'where it listens (default: 127.0.0.1)')
    .option('--proxies <n>', 'how many of your proxies append to X-Forwarded-For (default: 0)', proxyCount)
    .optionsGroup('')
    .action(async (flags: ArcadeFlags, command: Command) => serve(command, await arcadeOptions(flags), cancelSignal()));
}

/** Serves until `signal` aborts. `path` is the screen to start on. */
export async function serve(
  command: Command,
  { open, path = '/', ...options }: Omit<ArcadeOptions, 'onFailure'> & { open: boolean; path?: string },
  signal: AbortSignal,
): Promise<void> {
  const { startArcade } = await import('../../server/server.ts');
  const arcade = await startArcade({
    ...options,
    onFailure: (message) => process.stderr.write(`${harmless(message)}\n`),
  });
  const url = arcade.url.replace('/?', `${path}?`);
  print(
    command,
    { url },
    ({ colours }) => `The Arcade is at ${colours.bold(url)}\n${colours.dim('Press Ctrl-C to stop it.')}\n`,
  );
  // With no browser, the address above is enough.
  if (open) await (await import('../browser.ts')).openBrowser(url);
  if (!signal.aborted) await once(signal, 'abort');
  await arcade.close();
}
