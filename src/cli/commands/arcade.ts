import { once } from 'node:events';
import type { Command } from 'commander';
import { harmless } from '../../reports/terminal/page.ts';
import type { ArcadeOptions } from '../../server/server.ts';
import { cancelSignal } from '../cancel.ts';
import { addModelFlags, type ModelFlags } from '../model-flags.ts';
import { print } from '../output.ts';
import { wholeNumber } from '../values.ts';

export function addArcade(program: Command): void {
  const arcade = program
    .command('arcade')
    .description('serve the web app on this machine')
    .option('--port <n>', 'the port (default: 7878, or any free one)', wholeNumber(0, 65_535))
    .option('--no-open', 'only print the address');
  addModelFlags(arcade).action(
    ({ port, open, via, model, baseUrl }: ModelFlags & { port?: number; open: boolean }, command: Command) =>
      serve(
        command,
        { port, open, model: { via, baseUrl, model: typeof model === 'string' ? model : undefined } },
        cancelSignal(),
      ),
  );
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
  if (open)
    await (await import('open')).default(url).then(
      (child) => child.on('error', () => {}),
      () => {},
    );
  if (!signal.aborted) await once(signal, 'abort');
  await arcade.close();
}
