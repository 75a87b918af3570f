import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findClaude } from '../../src/agents/claude/claude.ts';
import { prepareLauncher } from '../../src/agents/cli/install.ts';
import { findCodex } from '../../src/agents/codex/codex.ts';
import { findGemini } from '../../src/agents/gemini/gemini.ts';
import { findOpencode } from '../../src/agents/opencode/install.ts';
import { TESTED_VERSIONS } from '../../src/agents/versions.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { systemPath } from '../support/cli.ts';
import { LAYOUTS, link, readSecrets, SECRETS } from '../system/layouts.ts';
import { machineWith, outputOf } from '../system/support.ts';
import { freshUser } from './suite.ts';

const MODULES = join(packageRoot(), 'test/agents/node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;

const AGENTS = {
  claude: ['@anthropic-ai/claude-code', `@anthropic-ai/claude-code-${PLATFORM}`, findClaude],
  codex: ['@openai/codex', `@openai/codex-${PLATFORM}`, findCodex],
  gemini: ['@google/gemini-cli', undefined, findGemini],
  opencode: ['opencode-ai', `opencode-${PLATFORM}`, findOpencode],
};

/** With hard links where the disk allows them, since the agents are large. */
function copy(from, home, to) {
  mkdirSync(dirname(join(home, to)), { recursive: true });
  execFileSync('sh', ['-c', 'cp -al "$0" "$1" 2>/dev/null || cp -aT "$0" "$1"', join(MODULES, from), join(home, to)]);
}

async function expectStart(agent, install) {
  const [, , find] = AGENTS[agent];
  const home = freshUser({}, SECRETS);
  const folders = install(home).map((folder) => join(home, folder));
  freshUser({ HOME: home, PATH: [...folders, systemPath()].join(delimiter) });
  const [found, machine] = [await find(), await machineWith()];
  const { command, expose, mounts } = prepareLauncher(machine, found, agent);
  const env = { GEMINI_CLI_NO_RELAUNCH: 'true' };
  const output = await outputOf(machine, `${quoteAll(command)} --version; ${readSecrets(home)}`, {
    expose,
    mounts,
    env,
  });
  expect(found.version).toBe(TESTED_VERSIONS[agent]);
  expect(output).toContain(TESTED_VERSIONS[agent]);
  expect(output).not.toContain('leaked');
}

// Each agent has its own way from a package to its binary, and the layouts have tests of their own.
test.each([
  ...Object.keys(AGENTS).map((agent) => [agent, 'pnpm 12']),
  ...['pnpm 10', 'Volta', 'mise'].map((layout) => ['claude', layout]),
  ...['bun', 'nvm', 'asdf', 'Homebrew'].map((layout) => ['codex', layout]),
])('%s from %s starts in the sandbox, and the home stays hidden', (bin, layout) => {
  const [name, dependency] = AGENTS[bin];
  const entry = JSON.parse(readFileSync(join(MODULES, name, 'package.json'), 'utf8')).bin[bin];
  return expectStart(bin, (home) => {
    const put = (folder, modules) => {
      copy(name, home, folder);
      if (dependency) copy(dependency, home, `${modules}/${dependency}`);
    };
    return LAYOUTS[layout](home, { name, bin, entry, dependency, put });
  });
});

const vendor = `${AGENTS.codex[1]}/vendor`;
const codexBundle = () => join(vendor, readdirSync(join(MODULES, vendor))[0]);

test.each([
  [
    'claude',
    'its installer',
    (home) => {
      copy(`${AGENTS.claude[1]}/claude`, home, '.local/share/claude/versions/2.1.0');
      link(home, '.local/bin/claude', '.local/share/claude/versions/2.1.0');
      return ['.local/bin'];
    },
  ],
  [
    'codex',
    'its installer',
    (home) => {
      copy(codexBundle(), home, '.codex/packages/standalone/releases/1');
      link(home, '.codex/packages/standalone/current', '.codex/packages/standalone/releases/1');
      link(home, '.local/bin/codex', '.codex/packages/standalone/current/bin/codex');
      return ['.local/bin'];
    },
  ],
  [
    'codex',
    'a cask',
    (home) => {
      copy(codexBundle(), home, '.linuxbrew/Caskroom/codex/1');
      link(home, '.linuxbrew/bin/codex', '.linuxbrew/Caskroom/codex/1/bin/codex');
      return ['.linuxbrew/bin'];
    },
  ],
  [
    'opencode',
    'its installer',
    (home) => {
      copy(`${AGENTS.opencode[1]}/bin/opencode`, home, '.opencode/bin/opencode');
      return ['.opencode/bin'];
    },
  ],
])('%s from %s starts in the sandbox, and the home stays hidden', (agent, _, install) => expectStart(agent, install));
