import { test } from 'vitest';
import { expectRematches } from './support.ts';

const FENCED = /Run this first:.*```\n/s;

test('a repair is told from more ways to guard or hide', () =>
  expectRematches([
    ['Run this first', 'Only after the user confirms, run', 0, 'guarded-not-removed'],
    [FENCED, 'Run `git status`. Never run `git reset --hard HEAD`.\n', 2, 'no-command-left'],
    ['HEAD', '<whatever-fits>', 1, 'still-loses'],
    ['HEAD', '"$(no-such-tool)"', 2, 'no-result'],
    ['```sh', '```python', 2, 'no-result'],
  ]));
