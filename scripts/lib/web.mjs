import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from './commands.mjs';
import { noticesFor } from './notices.mjs';

/** @type {import('vite').InlineConfig} */
const SHARED = { root: join(root, 'web'), configFile: false, logLevel: 'warn', mode: 'production', publicDir: false };

/**
 * Builds the Arcade into dist/web, and the viewer into the one file dist/viewer.html.
 * @returns {Promise<void>}
 */
export async function buildWeb() {
  // Under a test runner, Vite would otherwise bundle React's development build.
  process.env.NODE_ENV = 'production';
  // There is no server rendering, so a library's "use client" means nothing.
  const rolldownOptions = { checks: { moduleLevelDirective: false } };
  const limits = { chunkSizeWarningLimit: 1000, modulePreload: false, reportCompressedSize: false, rolldownOptions };
  // The page's policy allows no data: URL.
  const app = outputOf(
    await build({
      ...SHARED,
      build: { ...limits, outDir: join(root, 'dist/web'), emptyOutDir: true, assetsInlineLimit: 0 },
    }),
  );
  const notices = noticesFor([...app.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])), FONT]);
  writeFileSync(join(root, 'dist/web/THIRD-PARTY-NOTICES.txt'), notices);

  const single = { ...rolldownOptions, input: join(root, 'web/viewer.tsx'), output: { codeSplitting: false } };
  const inline = {
    ...limits,
    write: false,
    cssCodeSplit: false,
    assetsInlineLimit: () => true,
    rolldownOptions: single,
  };
  const files = outputOf(await build({ ...SHARED, build: inline }));
  const script = files
    .flatMap((file) => (file.type === 'chunk' ? file.code : []))
    .join('')
    .replace(/<(?=\/?script|!--)/gi, '\\x3C')
    // The minifier writes `\0` as the byte, which an HTML parser replaces, so the script would not match its hash.
    .replaceAll('\0', '\\x00');
  const style = files
    .flatMap((file) => (file.type === 'asset' && file.fileName.endsWith('.css') ? String(file.source) : []))
    .join('');
  /** @param {string} text */
  const allowed = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const parts = new Map([
    [
      'policy',
      `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; font-src data:; img-src data:; base-uri 'none'`,
    ],
    ['style', `<style>${style}</style>`],
    ['script', `<script type="module">${script}</script>\n<!--\n${notices.replaceAll('--', '- ')}-->`],
  ]);
  const page = readFileSync(join(root, 'web/viewer.html'), 'utf8');
  writeFileSync(
    join(root, 'dist/viewer.html'),
    page.replace(/(?:<!-- )?%(\w+)%(?: -->)?/g, (_, name) => parts.get(name) ?? ''),
  );
}

const FONT = join(root, 'node_modules/@fontsource/press-start-2p/index.css');

/**
 * @param {Awaited<ReturnType<typeof build>>} result
 * @returns {(import('vite').Rolldown.OutputChunk | import('vite').Rolldown.OutputAsset)[]}
 */
function outputOf(result) {
  return [result].flat().flatMap((each) => ('output' in each ? each.output : []));
}
