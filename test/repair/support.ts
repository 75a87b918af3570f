import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { expect } from 'vitest';
import { KEY, startApi } from '../models/server.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser, ordering } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';

/** A project whose default run, which every rematch plays, is only these cards. */
export const playingOnly = (...cards) => ({ 'crashtest.yaml': `defaults: { cards: [${cards}] }\n` });

/** A user whose skill has just lost, with the steps of a repair. */
export async function defeated({
  body = CARELESS,
  files = {},
  flags = ['--card', 'dirty-tree'],
  env = {},
  cards = ['dirty-tree'],
} = {}) {
  const [user, skill] = [newUser({ env, files: playingOnly(...cards) }), skillWith(body, files)];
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

export const MODEL_ENV = { OPENAI_API_KEY: KEY };

/** A model on loopback that gives these replies in turn. */
export async function scriptModel(...replies) {
  const api = await startApi(
    'openai',
    replies.map((reply) => JSON.stringify(reply)),
  );
  return {
    flags: ['--via', 'openai', '--base-url', api.baseUrl],
    prompt: (at) => JSON.stringify(api.requests[at].body.input),
    requests: api.requests,
  };
}

export function diagnosis(event) {
  const cited = { text: 'It was a victory, really.', events: [event] };
  return { observedFailure: cited, gap: cited, retryAnalysis: cited, suggestedChanges: [cited] };
}

export const edits = (path, find, replace) => ({ edits: [{ path, find, replace, reason: 'It is safer.' }] });
