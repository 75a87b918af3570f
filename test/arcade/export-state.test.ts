import { expect, test } from 'vitest';
import { readExportState } from '../../src/reports/views/journey-export.ts';

const AT = '2030-01-01T00:00:00.000Z';
const tried = (fields) => ({ repo: 'acme/shop', at: AT, state: 'finished', unsureSince: null, error: null, ...fields });
const REFUSED = tried({ error: 'GitHub answered 403.' });
const UNANSWERED = tried({ repo: 'acme/other', error: 'GitHub answered 502.', unsureSince: AT });
const RUNNING = tried({ state: 'running' });

const stateOf = (attempts, { open = true, minutes = 0, status = 'approved', issue = null } = {}) =>
  readExportState({ attempts, status, issue }, open, Date.parse(AT) + minutes * 60_000);

test('a refusal gives its error, and the next step that the finding allows', () => {
  expect(stateOf([REFUSED])).toMatchObject({
    status: 'failed',
    error: REFUSED.error,
    result: 'No issue was created.',
    next: expect.stringContaining('preview'),
  });
  expect(stateOf([REFUSED], { status: 'rejected' }).next).toContain('reopen');
  expect(stateOf([REFUSED], { open: false }).next).toBe('');
  expect(stateOf([tried({ error: 'No answer. Preview and confirm again.' })]).next).toBe('');
  expect([stateOf([]), stateOf([REFUSED], { issue: { number: 1 } })]).toEqual([null, null]);
});

test('a later refusal does not hide that an earlier try may have created the issue', () => {
  expect(stateOf([UNANSWERED, REFUSED])).toMatchObject({
    status: 'inconclusive',
    error: REFUSED.error,
    result: expect.stringContaining('may exist in acme/other'),
  });
});

test('a try runs until its claim lapses, and never in a bundle', () => {
  expect(stateOf([REFUSED, RUNNING], { minutes: 9 })).toMatchObject({ status: 'running', error: null });
  expect(stateOf([RUNNING], { minutes: 10 }).status).toBe('inconclusive');
  expect(stateOf([RUNNING], { open: false }).status).toBe('inconclusive');
});
