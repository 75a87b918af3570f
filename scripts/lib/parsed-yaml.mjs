import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'rolldown';
import * as z from 'zod';
import { root } from './commands.mjs';

/**
 * Fills in src/arena/cards/parsed-yaml.ts.
 * @returns {import('rolldown').Plugin}
 */
export function parsedYamlPlugin() {
  return {
    name: 'parsed-yaml',
    load: {
      filter: { id: /src\/arena\/cards\/parsed-yaml\.ts$/ },
      handler: async () => `export const PARSED_YAML = ${JSON.stringify(await parseBuiltIns())};`,
    },
  };
}

/** @returns {Promise<Record<string, string>>} */
async function parseBuiltIns() {
  const { parseYaml } = await loadParser();
  const files = ['cards', 'scenarios', 'stand-ins'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => /^[^/]+(\/(card|scenario))?\.yaml$/.test(path))
      .map((path) => join(root, folder, path)),
  );
  return Object.fromEntries(
    files.map((file) => {
      const bytes = readFileSync(file);
      const { value } = parseYaml(file, () => bytes, z.unknown(), 'docs/cards.md');
      return [createHash('sha256').update(bytes).digest('hex'), JSON.stringify(value)];
    }),
  );
}

/**
 * The command's own parser, so that the data can't differ. Node 20 reads no TypeScript, so it is bundled first.
 * @returns {Promise<typeof import('../../src/skills/yaml-file.ts')>}
 */
async function loadParser() {
  mkdirSync(join(root, 'dist'), { recursive: true });
  const file = join(root, `dist/.parser-${process.pid}.cjs`);
  try {
    await build({ cwd: root, input: 'src/skills/yaml-file.ts', platform: 'node', output: { file, format: 'cjs' } });
    return createRequire(import.meta.url)(file);
  } finally {
    rmSync(file, { force: true });
  }
}
