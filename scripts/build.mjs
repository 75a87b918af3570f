// Builds the command, the web app and the library, or with --bin only the command. As `prepare`, it must keep off stdout.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { fail, root, scriptOf, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';

const { values } = parseArgs({ options: { bin: { type: 'boolean' }, 'no-lib': { type: 'boolean' } } });

// npm also runs `prepare` after an install that left the build tools out, as NODE_ENV=production does.
if (!existsSync(join(root, 'node_modules/rolldown'))) {
  const { npm_config_global: global, npm_config_install_links: copies } = process.env;
  // npm would link the global package to this temporary clone, and then delete the clone.
  if (global === 'true' && copies !== 'true' && basename(root).startsWith('git-clone')) {
    fail("npm can't install this package globally from git. Clone it, and run `npm install -g .` there.");
  }
  ensurePackages();
}

const { bundleCommand } = await import('./lib/bundle.mjs');
await bundleCommand();

if (!values.bin) await (await import('./lib/web.mjs')).buildWeb();

if (!values.bin && !values['no-lib']) {
  rmSync(join(root, 'dist/lib'), { recursive: true, force: true });
  step(process.execPath, [scriptOf('typescript', 'tsc'), '--project', 'scripts/tsconfig.lib.json']);
}
