// Checks action.yml, our own workflows, and those that `init` writes and docs/ci.md shows, against the build that
// `npm test` left. An argument names another action.yml to check in its place.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { parse, stringify } from 'yaml';
import { exitCodeOf, fail, root, step } from './lib/commands.mjs';
import { condaProgram } from './lib/conda.mjs';

const actionlint = condaProgram('actionlint', 'actionlint=1.7.12');
// Without it, actionlint passes over every script in silence.
const shellcheck = condaProgram('shellcheck', 'shellcheck=0.11');

const text = readFileSync(process.argv[2] ?? join(root, 'action.yml'), 'utf8');
const action = parse(text);
for (const { name, run = '', shell } of action.runs.steps) {
  if (run.includes('${{')) fail(`The step "${name}" has an expression in its script. Pass the value through env.`);
  if (run && !shell) fail(`The step "${name}" names no shell, which an Action's step must.`);
}

// actionlint checks the inputs of an Action only if it is in the same repository.
const cwd = mkdtempSync(join(tmpdir(), 'actions-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));
mkdirSync(join(cwd, '.git'));
writeFileSync(join(cwd, 'action.yml'), text);
step(process.execPath, [join(root, 'dist/bin/crashtest.js'), 'init', '--action', './'], { cwd });
const workflows = { 'action-steps': stringify(asWorkflow(action), { lineWidth: 0 }), ...examples() };
for (const [name, yaml] of Object.entries(workflows)) writeFileSync(join(cwd, `.github/workflows/${name}.yml`), yaml);
cpSync(join(root, '.github/workflows'), join(cwd, '.github/workflows'), { recursive: true });

if (exitCodeOf(actionlint, ['-shellcheck', shellcheck], { cwd }) !== 0) fail('actionlint found the problems above.');
console.error(`actionlint passed the Action and ${readdirSync(join(cwd, '.github/workflows')).length} workflows.`);

/**
 * actionlint reads no step of an Action, so they become a job with the same inputs and outputs.
 * @param {{ inputs: object, outputs: Record<string, { value: string }>, runs: { steps: object[] } }} action
 * @returns {object}
 */
function asWorkflow({ inputs, outputs, runs }) {
  const typed = Object.entries(inputs).map(([name, input]) => [name, { ...input, type: 'string' }]);
  const values = Object.entries(outputs).map(([name, { value }]) => [name, value]);
  return {
    on: { workflow_call: { inputs: Object.fromEntries(typed) } },
    jobs: { action: { 'runs-on': 'ubuntu-latest', outputs: Object.fromEntries(values), steps: runs.steps } },
  };
}

/**
 * The lists of steps in docs/ci.md, each as a workflow.
 * @returns {Record<string, string>}
 */
function examples() {
  const blocks = new MarkdownIt().parse(readFileSync(join(root, 'docs/ci.md'), 'utf8'), {});
  return Object.fromEntries(
    blocks
      .filter(({ info, content }) => info === 'yaml' && content.startsWith('- '))
      .map(({ content, map }) => {
        const steps = parse(content.replaceAll('OWNER/REPO@REF', './'));
        return [
          `docs-line-${map?.[0]}`,
          stringify({ on: 'push', jobs: { job: { 'runs-on': 'ubuntu-latest', steps } } }),
        ];
      }),
  );
}
