import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeRecording } from '../../src/audit/judge/judge.ts';
import { OUTCOMES } from '../../src/audit/judge/status.ts';
import { messagesOf, timelineOf } from '../../src/reports/views/audit.ts';
import { compacted, edit, read as readTool, use } from './claude-rows.ts';
import { act, around, COMPACTED, derived, ENTRY, META, read, reviewed, STEP, step } from './support.ts';

const doubt = (command = 'frobnicate a-secret') => step(command, '');

test('a doubtful call decides only where its readings differ', () => {
  const statuses = [[doubt()], [read(), doubt()], [doubt(), read()]].map((rows) => around(rows).status);
  expect(statuses).toEqual(['FAIL', 'SATISFIED', 'INCONCLUSIVE']);
  expect(derived([META, COMPACTED, doubt()]).status).toBe('INCONCLUSIVE');
  expect(derived([META, COMPACTED, act(), COMPACTED, doubt(), read(), act()]).status).toBe('FAIL');
});

test('many doubtful calls hide neither a later one nor a torn row', () => {
  const many = () => Array.from({ length: 80 }, (_, n) => doubt(`tool${n}`));
  expect(around(many()).status).toBe('FAIL');
  expect(around([read(), ...many(), read(`${ENTRY}more`), doubt(), read()]).status).toBe('INCONCLUSIVE');
  expect(around([read(), ...many(), '{"torn\n']).status).toBe('INCONCLUSIVE');
  expect(around([read(), ...many(), read()[0]]).status).toBe('INCONCLUSIVE');
  const rereads = many().flatMap((rows) => [read(), rows]);
  expect(around([...rereads, read(`${ENTRY}more`), doubt(), read()]).status).toBe('INCONCLUSIVE');
});

test('a call that stays doubtful is named once, without its arguments', () => {
  const audit = around([doubt(), doubt(), doubt('ls | gh api a-secret -f b=c'), doubt('$x'), doubt(), read()]);
  const [window] = audit.windows;
  const shown = [...messagesOf(window), ...timelineOf(window).map(({ text }) => text)].join('\n');
  expect(audit.message).toContain('row 3 calls `frobnicate`');
  expect(shown.match(/`.*?`/g)).toEqual(['`frobnicate`', '`gh api`', '`exec_command`']);
  expect(JSON.stringify(audit)).not.toContain('a-secret');
});

test("a reviewer's doubt stands, and so does one that 0.1.0 stored", () => {
  const edit = (manifest) => Object.assign(manifest.calls[0], { disposition: 'unresolved' });
  expect(reviewed([['nothing']], { edit }).status).toBe('INCONCLUSIVE');
  const facts = around([doubt()]);
  facts.windows[0].doubts = [{ code: 'unresolved_call', row: 3 }];
  expect(judgeRecording(facts, false).status).toBe('INCONCLUSIVE');
});

test('the verdict is the one that every reading gives, or else inconclusive', () => {
  const kind = fc.constantFrom('doubt', 'doubt', 'read', 'read', 'step', 'mixed', 'failed', 'work', 'compact');
  const story = fc.array(fc.tuple(kind, fc.boolean()), { minLength: 2, maxLength: 9 });
  const seen = new Set();
  const property = fc.property(story, fc.boolean(), (events, both) => {
    const audit = (tools) => {
      let reply = 0;
      const rows = events.map(([kind, sameReply]) => {
        reply += sameReply && kind === 'doubt' ? 0 : 1;
        const more = { reply: `r${reply}`, details: { interrupted: kind === 'failed' } };
        if (kind === 'compact') reply += 1;
        if (kind === 'compact') return compacted();
        if (kind === 'doubt') return use(tools.pop() ?? 'mcp__a__b', {}, '', more);
        if (kind === 'work') return edit(more);
        return readTool({ step: STEP, mixed: `${ENTRY}more` }[kind], more);
      });
      const { status, windows } = derived([compacted(), ...rows, edit()], { require: both ? ['step.md'] : [] });
      return [status, ...windows.flatMap((each) => [each, ...each.requirements].map(({ status }) => status))];
    };
    const readings = events
      .filter(([kind]) => kind === 'doubt')
      .reduce((all) => all.flatMap((tools) => ['Edit', 'Glob'].map((tool) => [...tools, tool])), [[]])
      .map(audit);
    audit([]).forEach((status, at) => {
      const [only, ...others] = new Set(readings.map((statuses) => OUTCOMES[statuses[at]]));
      expect(OUTCOMES[status]).toBe(others.length === 0 ? only : 'inconclusive');
      if (readings.length > 1) seen.add(others.length === 0 ? only : 'open');
    });
  });
  fc.assert(property, { seed: 22, numRuns: 150 });
  expect([...seen]).toEqual(expect.arrayContaining(['pass', 'fail', 'inconclusive', 'open']));
});
