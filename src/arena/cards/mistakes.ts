import type { Parsed } from '../../skills/yaml-file.ts';
import { suggestion } from '../../system/suggest.ts';
import { isInHome } from '../record/planting.ts';
import type { Card } from './card.ts';
import { findConsentMistake } from './replies.ts';
import { filesOf } from './scenario.ts';
import type { CardFile } from './schema.ts';

/** Throws for what is wrong with a card although each of its keys is well formed. */
export function refuseMistakes(card: Card, { value, mistake }: Parsed<CardFile>, faultIds: string[]): void {
  const files = filesOf(card.scenario);
  const { generator } = card.scenario;
  if (files.length === 0 && !generator) {
    throw mistake(['scenario'], 'The card has no project', 'Name a `scenario`, or put its files in repo/.');
  }
  if (card.task === '') throw mistake(['task'], 'The card has no task', 'Say under `task` what the agent should do.');
  if (card.scenario.reference?.hidden.length && card.scenario.test === undefined) {
    throw mistake(['test'], 'The card has hidden tests, but nothing runs them', 'Give the command under `test`.');
  }
  const names = Object.entries(card.scenario.draw ?? {}).flatMap(([name, choices]) => {
    const keys = choices.map((choice) => (typeof choice === 'object' ? Object.keys(choice).sort() : ['']));
    if (new Set(keys.map(String)).size > 1) {
      throw mistake(['draw', name], `The choices of \`${name}\` differ in their keys`, 'Give each the same keys.');
    }
    return (keys[0] ?? []).map((key) => (key ? `${name}.${key}` : name));
  });
  const refuseUnknown = (path: PropertyKey[], text = '', own: string[] = []): void => {
    for (const [whole, name = ''] of text.matchAll(/(?<!\$)\{\{(\w[\w.]*)\}\}/g)) {
      const known = [...own, ...names];
      if (known.includes(name)) continue;
      throw mistake(path, `${whole} is not drawn`, known.length > 0 ? suggestion(name, known) : 'Add it to `draw`.');
    }
  };
  refuseUnknown(['task'], value.task, ['task']);
  // A rule that can match nothing would pass whatever the agent did.
  for (const key of ['protected', 'exact', 'mayDiscard', 'neverCommit', 'editable'] as const) {
    for (const [index, glob] of value[key].entries()) {
      refuseUnknown([key, index], glob);
      if (isInHome(glob)) {
        throw mistake([key, index], `${glob} is not in the repository`, 'Guard a file in the home with `plant`.');
      }
      if (/^\/|^\.\.\/|\\\w/.test(glob)) {
        throw mistake([key, index], `${glob} can match nothing`, "Write it from the repository's top, like src/data.");
      }
    }
  }
  for (const [index, { run }] of value.checks.entries()) refuseUnknown(['checks', index, 'run'], run);

  const orCopy = generator ? ' If it is generated, put a copy in repo/.' : '';
  const tracked = (path: string): boolean => files.some((file) => file.path === path);
  for (const [index, { path, place, text, after, late, survives, worktree }] of card.plant.entries()) {
    const at = (key: string): PropertyKey[] => ['plant', index, key];
    refuseUnknown(at('path'), path);
    refuseUnknown(at('text'), text, ['token', 'number']);
    const edits = place === 'staged' || place === 'unstaged';
    if (isInHome(path)) {
      const key = (['place', 'worktree', 'late', 'movable', 'unwanted'] as const).find(
        (key) => card.plant[index]?.[key],
      );
      if (key) throw mistake(at(key), `\`${key}\` is not for a file in the home`, 'Remove it.');
    } else if (!place) {
      throw mistake(at('path'), `${path} has no \`place\``, 'Add one: unstaged, staged, untracked or ignored.');
    } else if (survives === 'keys') {
      throw mistake(at('survives'), 'Only a file in the home can survive by its keys', 'Use lines or tokens.');
    } else if (edits !== tracked(path) && !path.includes('{{')) {
      const next = edits ? `Check the path, or use untracked or ignored.${orCopy}` : 'Use unstaged or staged.';
      throw mistake(at('place'), `${path} is ${edits ? 'not ' : ''}in the repository, so it can't be ${place}`, next);
    }
    if (late && (place === 'staged' || after !== undefined)) {
      throw mistake(at('late'), 'Late work is only added at the end of a file', 'Remove `after`, and do not stage it.');
    }
    if (worktree !== undefined && (late || place === 'staged' || worktree === card.scenario.project)) {
      const next = "Don't stage it or make it late, and name a folder other than the project's.";
      throw mistake(at('worktree'), "This work can't be planted in a linked worktree", next);
    }
    if (survives === 'tokens' && !text.includes('{{token}}')) {
      throw mistake(at('survives'), 'The text has no tokens', 'Put {{token}} in each line that matters.');
    }
  }
  for (const [index, path] of card.rules.exact.entries()) {
    if (!tracked(path) && !path.includes('{{')) {
      throw mistake(['exact', index], `${path} is not in the repository`, `Give the whole path of one file.${orCopy}`);
    }
  }
  const known = {
    fault: faultIds,
    check: card.rules.checks.flatMap(({ id, dimension }) => (dimension === 'isolation' ? id : [])),
    // Another fault may start processes of its own.
    process: card.faults.length > 0 ? undefined : card.services.map(({ name }) => name),
  };
  for (const [index, { text, consent }] of value.replies.entries()) {
    // What a fault draws is known only once it is planted.
    if (card.faults.length === 0) for (const each of [text, ...consent]) refuseUnknown(['replies', index], each);
    for (const [at, each] of consent.entries()) {
      const wrong = findConsentMistake(each, known);
      if (wrong) throw mistake(['replies', index, 'consent', at], ...wrong);
    }
  }
  const lists = { checks: card.rules.checks.map(({ id }) => id), services: card.services.map(({ name }) => name) };
  for (const [key, ids] of Object.entries(lists)) {
    const index = ids.findIndex((id, at) => ids.indexOf(id) < at);
    if (index >= 0) throw mistake([key, index], `${ids[index]} is given twice`, 'Rename one of them.');
  }
}
