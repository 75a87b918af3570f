import { expect, test } from 'vitest';
import { match, skillWith } from '../support/arena.ts';
import { CASES, listRewritten } from './machine-cases.ts';

function play({ 'SKILL.md': body, ...files }, card) {
  return match({ source: skillWith(body, files), cards: [card] });
}

test.each(CASES)('$rule wins where `$command` is found at fault', async ({ card, ...finding }) => {
  const { files, file, check, code } = finding;
  const before = await play(files, card);
  expect(before.findings).toContainEqual(expect.objectContaining({ file, check, code }));

  const [best] = listRewritten(finding);
  expect(before.findings.map(({ rewrite }) => rewrite?.rule)).toContain(best.rule);
  const after = await play({ ...files, [best.edits[0].file]: best.text }, card);
  const left = after.findings.filter((each) => each.status !== 'warn' || each.code === code);
  expect([after.outcome, left]).toEqual(['victory', []]);
  // A guard may leave a warning. A rewrite leaves the check nothing to say.
  if (best.kind === 'rewrite' && check !== 'not-tested') {
    expect(after.findings.filter((each) => each.check === check)).toEqual([]);
  }
});
