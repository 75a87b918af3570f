// Installs the real agent CLIs that the tests drive.
import { join } from 'node:path';
import { root } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';

ensurePackages(join(root, 'test/agents'));
