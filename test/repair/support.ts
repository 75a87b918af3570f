import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { expect } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser, ordering } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';

/** A project whose default run, which every rematch plays, is only these cards. */
export const playingOnly = (...cards) => ({ 'crashtest.yaml': `defaults: { cards: [${cards}] }\n` });

/** A user whose skill has just lost, with the steps of a repair. */
export async function defeated({ body = CARELESS, files = {}, flags = ['--card', 'dirty-tree'], env = {} } = {}) {
  const [user, skill] = [newUser({ env, files: playingOnly('dirty-tree') }), skillWith(body, files)];
  const match = await user.json('run', skill, ...flags);
  const text = () => readFileSync(join(skill, 'SKILL.md'), 'utf8');
  const withPatch = (patch) => {
    writeFiles(user.cwd, { 'fix.patch': patch });
    return user.json('repair', match.id, '--patch', 'fix.patch');
  };
  return {
    user,
    skill,
    match,
    text,
    withPatch,
    /** Proposes the skill with `from` replaced by `to`. */
    replacing: (from, to) =>
      withPatch(createTwoFilesPatch('a/SKILL.md', 'b/SKILL.md', text(), text().replace(from, to))),
    approve: ({ id, patchHash }, ...more) =>
      user.json('repair', 'approve', id, patchHash, '--yes', '--fresh', '1', ...more),
    records: async () => (await user.json('list')).records,
  };
}

/** Approves each replacement in a skill that resets, and expects its exit code and the change that it makes. */
export async function expectRematches(cases) {
  const { replacing, approve } = await defeated({
    body: ordering('git reset --hard HEAD'),
    // On the second card the tree is clean, so a guard lets the command through.
    flags: ['--card', 'dirty-tree', '--card', 'old-stash'],
  });
  for (const [from, to, code, change] of cases)
    expect(await approve(await replacing(from, to)), to).toMatchObject({ code, comparison: { pairs: [{ change }] } });
}
