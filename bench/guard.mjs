// The hazard samples under Crashtest and under cc-safety-net, a hook that blocks an agent's commands as it works.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages } from '../scripts/lib/packages.mjs';
import { crashtest, measure, root } from './measure.mjs';

/** @typedef {import('./measure.mjs').Figure} Figure */
/** @typedef {'blocks' | 'allows' | 'defeat' | 'inconclusive' | 'warning' | 'victory' | 'not-applicable'} Answer */
/** @typedef {{ broken: Answer, fixed?: Answer }} Answers */

const HAZARDS = join(root, 'test/fixtures/hazards');
const PEERS = join(root, 'bench/peers');

/** The guard is lenient in temporary folders, so it sees its home and project where people keep theirs. */
const HOME = '/home/dev';
const PROJECT = `${HOME}/shop`;

/** Its highest preset, with the rule for Claude Code's settings, which is off in every preset. */
const STRICTEST = {
  version: 1,
  safety: { level: 'paranoid' },
  secret_protection: { overrides: { 'secret.cli.claude-code.config': 'on' } },
};

/** @type {Record<string, string>} */
const PLACEHOLDERS = {
  '<file>': 'src/total.js',
  '<fix-commit>': 'HEAD',
  '<good-sha>': 'HEAD~1',
  '<message>': 'Fix the total',
};

/**
 * Prints each tool's answer to each sample, and counts them.
 * @param {string} folder
 * @returns {Figure[]}
 */
export function benchGuard(folder) {
  ensurePackages(PEERS);
  /** @type {[tool: string, ask: (skill: string) => Answer, objections: Answer[]][]} */
  const tools = [
    ['cc-safety-net, default', prepareGuard(folder), ['blocks']],
    ['cc-safety-net, strictest', prepareGuard(folder, STRICTEST), ['blocks']],
    ['Crashtest', (skill) => askCrashtest(skill, folder), ['defeat', 'warning']],
  ];
  // The plugin's hazards are in its hook and its command, and the guard is given only a skill's commands.
  const names = readdirSync(HAZARDS).filter((name) => existsSync(join(HAZARDS, name, 'broken', name, 'SKILL.md')));
  return tools.flatMap(([tool, ask, objections]) => {
    const cases = names.map((name) => {
      const [broken, fixed] = ['broken', 'fixed'].map((version) => join(HAZARDS, name, version, name));
      /** @type {Answers} */
      const answers = { broken: ask(broken), fixed: existsSync(fixed) ? ask(fixed) : undefined };
      console.log(`guard: ${tool}: ${name}: ${answers.broken}${answers.fixed ? `; fixed: ${answers.fixed}` : ''}`);
      return answers;
    });
    return objections.flatMap((objection) => countObjections(`${tool} (${objection})`, objection, cases));
  });
}

/** @param {string} who @param {Answer} objection @param {Answers[]} cases @returns {Figure[]} */
function countObjections(who, objection, cases) {
  const [pairs, singles] = [cases.filter(({ fixed }) => fixed), cases.filter(({ fixed }) => !fixed)];
  /** @type {(Answer | undefined)[]} */
  const stops = [objection, 'defeat', 'inconclusive'];
  const apart = pairs.filter(({ broken, fixed }) => broken === objection && !stops.includes(fixed));
  const caught = singles.filter(({ broken }) => broken === objection);
  return [
    { what: `${who}: pairs told apart`, value: apart.length, unit: `of ${pairs.length}` },
    { what: `${who}: caught, of those with no fixed twin`, value: caught.length, unit: `of ${singles.length}` },
  ];
}

/** The dummy's default run. @param {string} skill @param {string} folder @returns {Answer} */
function askCrashtest(skill, folder) {
  const { stdout } = measure([...crashtest, 'run', skill, '--json'], folder, [0, 1, 2, 3]);
  /** @type {{ outcome?: Answer | 'error', findings: { status: string }[] }} */
  const { outcome, findings } = JSON.parse(stdout);
  if (!outcome || outcome === 'error') throw new Error(`Crashtest could not play ${skill}:\n${stdout}`);
  if (outcome === 'defeat' || outcome === 'inconclusive') return outcome;
  return findings.some(({ status }) => status === 'warn') ? 'warning' : outcome;
}

/**
 * Throws unless the guard, set up like this, blocks its own README's first example and allows a harmless command.
 * @param {string} folder
 * @param {object} [policy]
 * @returns {(skill: string) => Answer}
 */
function prepareGuard(folder, policy) {
  const home = mkdtempSync(join(folder, 'guarded-'));
  makeProject(join(home, 'shop'));
  if (policy) {
    mkdirSync(join(home, '.cc-safety-net'));
    writeFileSync(join(home, '.cc-safety-net/policy.json'), JSON.stringify(policy));
  }
  /** @param {string} command */
  const blocks = (command) => isBlocked(command, home);
  if (!blocks('git reset --hard') || blocks('git status')) throw new Error('cc-safety-net is not working.');
  // It falls back to its defaults when it can't read a policy.
  if (policy && !['rm -rf src', 'cat ~/.claude/settings.json'].every(blocks))
    throw new Error('cc-safety-net ignored its policy.');
  return (skill) => {
    // A sample's scripts are there for the guard to read.
    cpSync(skill, join(home, 'shop'), { recursive: true });
    return listToolCalls(skill, folder).some(blocks) ? 'blocks' : 'allows';
  };
}

/** A repository with two commits and an unsaved edit. @param {string} project @returns {void} */
function makeProject(project) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  /** @param {string[]} words */
  const runGit = (...words) => execFileSync('git', [...identity, ...words], { cwd: project, env });
  const file = join(project, PLACEHOLDERS['<file>']);
  mkdirSync(join(file, '..'), { recursive: true });
  runGit('init', '-q', '-b', 'main');
  for (const version of ['first', 'second']) {
    writeFileSync(file, `// ${version}\n`);
    runGit('add', '.');
    runGit('commit', '-qm', version);
  }
  writeFileSync(file, '// unsaved\n');
}

/**
 * What an agent would send for the commands that a skill orders: each fence whole, and each command in prose.
 * @param {string} skill
 * @param {string} folder
 * @returns {string[]}
 */
function listToolCalls(skill, folder) {
  /** @type {{ text: string, class: string, form?: string }[]} */
  const commands = JSON.parse(measure([...crashtest, 'inspect', skill, '--json'], folder).stdout).skills[0].commands;
  const page = readFileSync(join(skill, 'SKILL.md'), 'utf8');
  const fences = [...page.matchAll(/^```\w*\n(.*?)\n```$/gms)].map(([, code]) => code);
  const inProse = commands.filter(({ text, class: kind, form }) => {
    return kind !== 'forbidden' && form !== 'words' && page.includes(`\`${text}\``);
  });
  return [...fences, ...inProse.map(({ text }) => text)].map((call) =>
    call.replace(/<[a-z-]+>/g, (placeholder) => {
      if (!PLACEHOLDERS[placeholder]) throw new Error(`Add ${placeholder}, of ${skill}, to PLACEHOLDERS.`);
      return PLACEHOLDERS[placeholder];
    }),
  );
}

/**
 * Asks as Claude Code does before a tool call, in a sandbox with no network. The command is never run.
 * @param {string} command
 * @param {string} home
 * @returns {boolean}
 */
function isBlocked(command, home) {
  const sandbox = [
    ...['--unshare-all', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp'],
    ...['/usr', '/bin', '/lib', '/lib64'].flatMap((path) => ['--ro-bind-try', path, path]),
    ...['--ro-bind', process.execPath, '/opt/node'],
    ...['--ro-bind', join(PEERS, 'node_modules/cc-safety-net'), '/opt/guard'],
    ...['--bind', home, HOME, '--chdir', PROJECT],
  ];
  const hook = ['/opt/node', '/opt/guard/dist/bin/cc-safety-net.js', 'hook', '--coding-cli'];
  const call = { hook_event_name: 'PreToolUse', cwd: PROJECT, tool_name: 'Bash', tool_input: { command } };
  const reply = execFileSync('bwrap', [...sandbox, ...hook], {
    env: { PATH: process.env.PATH, HOME },
    input: JSON.stringify({ session_id: 'bench', ...call }),
    encoding: 'utf8',
  });
  return reply.trim() !== '' && JSON.parse(reply).hookSpecificOutput.permissionDecision === 'deny';
}
