// `npm test`: sets up what the tests need, then lints, checks types, builds and tests. Arguments go to Vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { exitCodeOf, fail, root, scriptOf, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { ensurePrograms } from './lib/programs.mjs';

// The agents are a large download, which the other steps need not wait for.
const agents = once(spawn(process.execPath, [join(root, 'scripts/install-agents.mjs')], { stdio: 'inherit' }), 'exit');
ensurePrograms();
ensurePackages();

step(process.execPath, [scriptOf('@biomejs/biome', 'biome'), 'check', '--error-on-warnings', '.']);
for (const project of ['.', 'web']) step(process.execPath, [scriptOf('typescript', 'tsc'), '--project', project]);
step(process.execPath, ['scripts/build.mjs']);
if ((await agents)[0] !== 0) fail('The agent CLIs in test/agents could not be installed.');

process.exitCode = exitCodeOf(process.execPath, [scriptOf('vitest', 'vitest'), 'run', ...process.argv.slice(2)]) ?? 1;
