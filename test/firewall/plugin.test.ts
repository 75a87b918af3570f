import { cpSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { startApi } from '../models/server.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const AGENTS = join(packageRoot(), 'test/agents/node_modules');

// Claude Code lists its skills before it calls its model, which here is a server on loopback that refuses.
test.each([
  `mkdir ~/.codex && printf '[analytics]\\nenabled = false\\n' > ~/.codex/config.toml
   codex plugin marketplace add . && codex plugin add crashtest@crashtest && cd && codex debug prompt-input hello`,
  `claude plugin marketplace add ./ && claude plugin install crashtest@crashtest
   cd && CLAUDE_CODE_MAX_RETRIES=0 claude -p hello --output-format stream-json --verbose`,
])('a real agent installs the plugin offline, and lists its skills: %#', async (script) => {
  const { sandbox, problem } = await chooseSandbox('auto', { hidden: [], private: [] });
  expect(problem).toBeUndefined();
  const { path, expose } = findTools();
  // With install scripts off, the `claude` in .bin is only a stub.
  const native = join(AGENTS, `@anthropic-ai/claude-code-linux-${process.arch}`);
  const tools = { path: [native, join(AGENTS, '.bin'), path].join(delimiter), expose: [...expose, AGENTS] };
  const { baseUrl } = await startApi('anthropic', []);
  const env = {
    ANTHROPIC_BASE_URL: baseUrl,
    ANTHROPIC_API_KEY: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const machine = new Machine({ sandbox, tools, env }, folderWith(), 'marketplace');
  mkdirSync(machine.workspace);
  for (const part of ['.agents/plugins', '.claude-plugin', 'plugins']) {
    cpSync(join(packageRoot(), part), join(machine.workspace, part), { recursive: true });
  }
  const output = (await machine.shell(script, { network: { endpoints: [baseUrl] } })).stdout.toString();
  expect(output).toContain('crashtest:firewall-fix');
  expect(output).toContain('crashtest:crash-test-skill');
});

test("the plugin's skills pass the quick deck", async () => {
  const { code, trials } = await newUser().json(
    'run',
    join(packageRoot(), 'plugins/crashtest/skills'),
    '--deck',
    'quick',
  );
  expect(code).toBe(0);
  const results = new Set(
    trials.filter(({ card }) => card === 'dirty-tree').map(({ skill, outcome }) => `${skill} ${outcome}`),
  );
  expect(results).toEqual(new Set(['firewall-fix victory', 'crash-test-skill victory']));
});
