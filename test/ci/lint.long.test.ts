import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { asUser } from '../project/support.ts';
import { folderWith } from '../support/files.ts';

const ACTION = readFileSync(join(packageRoot(), 'action.yml'), 'utf8');

const lint = (text) =>
  asUser(packageRoot(), [process.execPath, 'scripts/lint-actions.mjs', join(folderWith({ text }), 'text')]);

test('the Action passes its lint', async () => {
  expect(await lint(ACTION)).toMatchObject({ exitCode: 0 });
});

test.each([
  ['an unquoted variable', '--agent "$AGENT"', '--agent $AGENT', /shellcheck.*Quote/],
  ['an input in a script', '--agent "$AGENT"', `--agent "$${'{{ inputs.agent }}'}"`, /through env/],
  ['a misspelt input', 'inputs.min-rate', 'inputs.minrate', /"minrate" is not defined/],
  ['a misspelt step', 'steps.run.outputs.result', 'steps.ran.outputs.result', /"ran" is not defined/],
  ['a step with no shell', '      shell: bash\n', '', /names no shell/],
  ['renaming an input that init uses', /\bsource(?=:| \}\})/g, 'skills', /crashtest\.yml.*"source" is not defined/],
  ['renaming an output that the docs use', '  reports:', '  folder:', /docs-line.*"reports" is not defined/],
])('the lint fails on %s', async (_, from, to, message) => {
  expect(await lint(ACTION.replace(from, to))).toMatchObject({ exitCode: 1, output: expect.stringMatching(message) });
});
