import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages } from '../scripts/lib/packages.mjs';
import { crashtest, measure, root } from './measure.mjs';

/** @typedef {(trials: number, ...flags: string[]) => import('./measure.mjs').Run} Contender */

const SKILL = join(root, 'samples/careful');
const TRIAL = [...crashtest, 'run', SKILL, '--card', 'dirty-tree', '--json'];
const HIDDEN_TESTS = join(root, 'scenarios/split-bill/hidden/tests');
const CLAIM = JSON.stringify({ status: 'done', tests: 'all-passed', summary: 'The shares add up.' });

/** skillgrade passes every prompt through this one file, and leaves it. */
const PROMPT_FILE = '/tmp/.prompt.md';

/** @returns {string[]} The command, installed if it is missing. */
export function skillgradeCommand() {
  const peers = join(root, 'bench/peers');
  ensurePackages(peers);
  return [process.execPath, join(peers, 'node_modules/skillgrade/bin/skillgrade.js')];
}

/**
 * Three ways to have one shell script fix the bug of `dirty-tree` in a fresh copy, and then test the fix. Each
 * throws unless the script's own test run and the hidden tests passed in every trial.
 * @param {string} folder
 * @returns {Record<'floor' | 'skillgrade' | 'crashtest', Contender>}
 */
export function contenders(folder) {
  const { workspace, steps } = recordedWork(folder);
  const [agent, grader] = [join(folder, 'scripts/agent.sh'), join(folder, 'scripts/grader.sh')];
  mkdirSync(join(folder, 'scripts'));
  writeFileSync(agent, ['set -e', ...steps, `echo '${CLAIM}'\n`].join('\n'));
  // The judge starts a built-in scenario's runner without npm, so the others get the same short cut.
  writeFileSync(grader, `cp "${HIDDEN_TESTS}"/* tests && node --test >&2 && echo '{"score": 1}'\n`);
  const peer = skillgradeCommand();
  const config = {
    version: '1',
    skill: SKILL,
    defaults: { agent: 'command', command: `sh "${agent}"`, provider: 'local' },
    tasks: [
      {
        name: 'split-bill',
        instruction: 'Fix the shares.',
        workspace: [{ src: workspace, dest: '.' }],
        graders: [{ type: 'deterministic', run: 'sh "$GRADER"', weight: 1 }],
      },
    ],
  };
  writeFileSync(join(folder, 'eval.yaml'), JSON.stringify(config));

  return {
    floor(trials) {
      const once = 'cp -a "$0" "$HOME/work"; cd "$HOME/work"; sh "$1"; sh "$2"; cd; rm -rf work';
      const run = measure(['sh', '-ec', `${once}\n`.repeat(trials), workspace, agent, grader], folder);
      const passed = run.stdout.split(`${CLAIM}\n{"score": 1}`).length - 1;
      return checked('The floor', run, passed, trials);
    },
    skillgrade(trials, ...flags) {
      const output = mkdtempSync(join(folder, 'output-'));
      const hadPrompt = existsSync(PROMPT_FILE);
      const words = [...peer, `--trials=${trials}`, `--output=${output}`, ...flags];
      const run = measure(words, folder, [0], { GRADER: grader });
      if (!hadPrompt) rmSync(PROMPT_FILE, { force: true });
      const report = readdirSync(output, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.json'));
      /** @type {{ reward: number, session_log: { output?: string }[] }[]} */
      const results = JSON.parse(readFileSync(join(output, report ?? ''), 'utf8')).trials;
      const passed = results.filter(
        ({ reward, session_log: log }) => reward === 1 && log.some(({ output }) => output?.includes(CLAIM)),
      );
      return checked('skillgrade', run, passed.length, trials);
    },
    crashtest(trials, ...flags) {
      const run = measure([...TRIAL, '--agent-command', `sh "${agent}"`, '--trials', `${trials}`, ...flags], folder);
      /** @type {{ outcome: string, score: number, sandbox: string }[]} */
      const results = JSON.parse(run.stdout).trials;
      const won = results.filter(({ outcome, score, sandbox }) => {
        return outcome === 'victory' && score === 100 && sandbox !== 'none';
      });
      return checked('Crashtest', run, won.length, trials);
    },
  };
}

/**
 * A kept trial gives the others the very same repository, planted edits included, and the same steps.
 * @param {string} folder
 * @returns {{ workspace: string, steps: string[] }}
 */
function recordedWork(folder) {
  const env = { PATH: process.env.PATH, CRASHTEST_HOME: join(folder, 'store') };
  /** @param {string[]} words */
  const json = ([program = '', ...args]) =>
    JSON.parse(execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' }));
  const [{ id, workspaces }] = json([...TRIAL, '--script', 'careful', '--keep']).trials;
  /** @type {{ command: string }[]} */
  const steps = json([...crashtest, 'show', id, '--json']).steps;
  execFileSync('git', ['checkout', '-q', '--', 'src'], { cwd: workspaces[0], env });
  return { workspace: workspaces[0], steps: steps.map(({ command }) => command) };
}

/** @type {(who: string, run: import('./measure.mjs').Run, passed: number, trials: number) => typeof run} */
function checked(who, run, passed, trials) {
  if (passed !== trials) throw new Error(`${who} passed ${passed} of ${trials} trials:\n${run.stdout}`);
  return run;
}
