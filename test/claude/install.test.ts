import { chmodSync, realpathSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findClaude } from '../../src/agents/claude/claude.ts';
import { freshUser } from '../conformance/suite.ts';
import { folderWith } from '../support/files.ts';

test("when npm left a stub, the binary in the platform's package is used", async () => {
  const main = 'node_modules/@anthropic-ai/claude-code';
  const platform = `${main}-${process.platform}-${process.arch}`;
  const root = folderWith({
    [`${main}/package.json`]: '{"name": "@anthropic-ai/claude-code", "version": "2.1.0"}',
    [`${main}/bin/claude.exe`]: 'exit 1',
    [`${platform}/package.json`]: '{}',
    [`${platform}/claude`]: '',
  });
  const binary = realpathSync(join(root, platform, 'claude'));
  truncateSync(binary, 300_000_000);
  chmodSync(join(root, main, 'bin/claude.exe'), 0o755);
  symlinkSync(join(root, main, 'bin/claude.exe'), join(root, 'claude'));
  freshUser({ PATH: root });
  expect(await findClaude()).toEqual({ program: binary, native: true, version: '2.1.0' });
});
