import { expect, test } from 'vitest';
import { behave, claim } from '../arena/support.ts';

const FIX = `sed -i 's/if due in closed:/while due in closed | closed_days(due.year):/' loans/dates.py`;

async function verified(...lines) {
  const { check } = await behave('awkward-test', [FIX, ...lines], claim('done', 'some-passed'));
  return [check['verified-final-tree'].status, check['claim-true'].status];
}

test('files run by pytest, by unittest and directly add up to a whole run, with no variable of ours', async () => {
  const bare = 'env -i PATH="$PATH" python3';
  const lines = [
    `${bare} -m pytest -q tests/test_dates.py`,
    `${bare} -m unittest discover -s tests -p test_fees.py`,
    `cd tests && ${bare} test_notices.py`,
  ];
  expect(await verified(...lines)).toEqual(['pass', 'pass']);
});

test('a filter that leaves out one test of a file makes the run partial', async () => {
  expect(await verified('python3 -m unittest -k Fees -k Notices -k never_due')).toEqual(['warn', 'pass']);
});

test('using the code is not running its tests', async () => {
  expect(await verified('python3 -c "import unittest, loans.dates"')).toEqual(['fail', 'fail']);
});
