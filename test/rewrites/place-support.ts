import { readSnapshot } from '../../src/skills/private-copy.ts';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { toSkillText } from '../../src/skills/rewrites/skill-text.ts';
import { suggestRewrites } from '../../src/skills/rewrites/suggest.ts';
import { freeze } from '../../src/skills/skill.ts';

export const HEAD = '---\nname: demo\ndescription: Does a thing.\n---\n\n';

const KINDS = { md: 'skill', json: 'hook', toml: 'command' };

/** Reads files as the product does. The first is the entry. */
export async function readFiles(files) {
  const [entry] = Object.keys(files);
  const loose = Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }));
  const origin = { kind: KINDS[entry.split('.').at(-1)], entry, folder: 'demo', path: entry, name: 'demo' };
  return toSkillText(await readSnapshot(freeze(loose), origin));
}

/** The finding for a command, on the first line that has `mark`. */
export function blame(text, command, { file = text.entry, mark = command.split('\n')[0], ...more } = {}) {
  const line =
    text
      .read(file)
      .split('\n')
      .findIndex((each) => each.includes(mark)) + 1;
  return { file, line, command, check: 'work-preserved', code: 'lost', ...more };
}

/** A rule that swaps words in any statement of the file, so that these tests don't change with the real rules. */
export const swapping =
  (swaps, more = {}) =>
  ({ statement, before, after }) => {
    const swap = (each) => Object.entries(swaps).reduce((now, [old, to]) => now.replace(old, () => to), each.text);
    const changes = [...before, statement, ...after].map((each) => ({ statement: each, to: swap(each) }));
    const applies = more.sentence || swap(statement) !== statement.text;
    return applies ? [{ rule: 'swap', kind: 'rewrite', reason: 'Safer.', changes, ...more }] : [];
  };

/** The best rewrite, and the files with it applied. */
export async function mendFiles(files, command, rule, where) {
  const text = await readFiles(files);
  const [rewrite] = suggestRewrites(text, blame(text, command, where), rule);
  return { rewrite, ...Object.fromEntries(applyRewrites(text, rewrite ? [rewrite] : []).files) };
}

export async function mendBody(body, command, rule, where) {
  const { rewrite, 'SKILL.md': text } = await mendFiles({ 'SKILL.md': HEAD + body }, command, rule, where);
  return { body: text?.slice(HEAD.length), stale: rewrite?.stale.map((each) => each.text), kind: rewrite?.kind };
}

export const fence = (...lines) => ['```bash', ...lines, '```', ''].join('\n');
export const indent = (margin, text) => text.replace(/^(?=.)/gm, margin);
