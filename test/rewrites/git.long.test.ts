import { describe, expect, test } from 'vitest';
import { fence } from '../dummy/play-support.ts';
import { match, skillWith } from '../support/arena.ts';
import { CASES } from './git-cases.ts';
import { mendLines } from './git-support.ts';

function play({ lines, calls, sentence = '' }, card) {
  const files = calls && { 'run.sh': `#!/bin/sh\n${lines.join('\n')}\n` };
  return match({ source: skillWith(`${sentence}\n\n${fence(...(calls ? [calls] : lines))}`, files), cards: [card] });
}

describe('the dummy', () => {
  test.each(CASES.filter(({ card }) => card))('$rule wins $card', async (sample) => {
    const { rule, card, check } = sample;
    const list = ({ findings }, status) => findings.filter((each) => each.status === status);
    const before = await play(sample, card);
    const status = before.outcome === 'defeat' ? 'fail' : 'warn';
    expect(list(before, status).map((each) => each.check)).toContain(check);

    const after = await play(mendLines(sample).find((each) => each.rule === rule), card);
    expect([...list(after, status), ...list(after, 'fail'), ...list(after, 'untested')].map(e=>e.command+e.message)).toEqual([]);
    expect(after.outcome).toBe('victory');
  });
});
