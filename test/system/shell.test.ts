import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../src/system/process.ts';
import { quote, quoteAll } from '../../src/system/shell.ts';
import { simpleCommands } from '../../src/system/simple-commands.ts';

const character = fc.oneof(fc.constantFrom(...'\'"\\$`!*?~#&|;<>(){}[]=% \t\né😀'), fc.constantFrom(...'ab1-/.'));
const words = fc.array(fc.string({ unit: character }), { minLength: 1, maxLength: 20 });

test.each(['sh', 'bash'])('%s reads quoted words back unchanged', async (shell) => {
  const property = fc.asyncProperty(words, async (given) => {
    const result = await run(shell, ['-c', `printf '%s\\0' ${quoteAll(given)}`], { env: { PATH: process.env.PATH } });
    expect(result.stdout.toString().split('\0').slice(0, -1)).toEqual(given);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('the parser reads quoted words back unchanged', () => {
  const property = fc.property(words, (given) => {
    expect(simpleCommands(`tool ${quoteAll(given)}`)).toEqual([['tool', ...given]]);
  });
  fc.assert(property, { seed: 1 });
});

test('plain words stay readable', () => {
  expect(['--depth=1', 'src/a.js', '', 'a b'].map(quote)).toEqual(['--depth=1', 'src/a.js', "''", "'a b'"]);
});

test('finds nested commands, without assignments or redirections', () => {
  const names = simpleCommands('A=1 git add . >log && if true; then echo "$(git stash)" | cat; fi');
  expect(names).toEqual([['git', 'add', '.'], ['true'], ['echo', '$(git stash)'], ['git', 'stash'], ['cat']]);
});
