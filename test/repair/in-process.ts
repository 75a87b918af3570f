import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { onTestFinished } from 'vitest';
import { playMatch } from '../../src/arena/match/match.ts';
import { noProject } from '../../src/arena/match/project.ts';
import { approveRepair } from '../../src/arena/repair/approve.ts';
import { proposeRepair } from '../../src/arena/repair/propose.ts';
import { planRun } from '../../src/arena/run.ts';
import { Store } from '../../src/evidence/store.ts';
import { folderWith } from '../support/files.ts';

export const hazard = (name) => join(import.meta.dirname, '../fixtures/hazards', name, 'broken', name);

/** A skill that has lost in this process. `deck` is its project's default run, and is empty for the whole one. */
export async function lose(source, deck, options = {}) {
  const store = new Store(folderWith());
  onTestFinished(() => store.close());
  const project = { ...noProject(), defaults: { cards: deck } };
  const match = await playMatch(await planRun({ source, home: store.home, ...options }, { project }));
  const propose = (
    edit,
    { file = 'SKILL.md', id = match.id, text = readFileSync(join(source, file), 'utf8') } = {},
  ) => {
    const folder = folderWith({ patch: createTwoFilesPatch(`a/${file}`, `b/${file}`, text, edit(text)) });
    return proposeRepair(store, id, { patch: join(folder, 'patch'), planner: planRun });
  };
  const proposeByRules = () => proposeRepair(store, match.id, { noModel: true, planner: planRun });
  const approve = ({ id, patchHash }, settings = {}) =>
    approveRepair(store, id, patchHash, { planner: planRun, fresh: 1, confirm: async () => 'flag', ...settings });
  /** The comparison, once `from` is replaced by `to`. */
  const rematch = async (from, to, where = {}) =>
    (await approve(await propose((text) => text.replace(from, () => to), where))).comparison;
  return { store, match, propose, proposeByRules, approve, rematch };
}
