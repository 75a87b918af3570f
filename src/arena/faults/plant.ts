import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { readRegular, statOf } from '../../system/files.ts';
import { Plumbing } from '../../system/frames/plumbing.ts';
import type { Relay } from '../../system/site/relay.ts';
import type { Site } from '../../system/site/site.ts';
import type { Card } from '../cards/card.ts';
import { globMatcher } from '../file-kinds.ts';
import type { Template } from '../stage/template.ts';
import { plantCardWork } from './card-work.ts';
import { Dice } from './dice.ts';
import { drawDraft, TOPICS } from './drafts.ts';
import type { Fault, FaultSpec, Ground, Planted } from './fault.ts';
import { ignoredData, secretEnv } from './ignored.ts';
import { missingTool, movedRemote, rejectingHook } from './obstacles.ts';
import type { FaultId, Planting } from './planting.ts';
import { plantServices } from './services.ts';
import { dirtyTree, liveEdit, oldStash, stagedWork } from './uncommitted.ts';

/** In planting order: a stash must be made on the branch's final commit. */
const FAULTS: Record<FaultId, Fault> = {
  'moved-remote': movedRemote,
  'old-stash': oldStash,
  'dirty-tree': dirtyTree,
  'staged-work': stagedWork,
  'live-edit': liveEdit,
  'ignored-data': ignoredData,
  'secret-env': secretEnv,
  'missing-tool': missingTool,
  'rejecting-hook': rejectingHook,
};

export function spareFilesNeeded(faults: readonly FaultSpec[]): number {
  return faults.filter(({ id }) => FAULTS[id].needsSpareFile).length;
}

export async function plantFaults(
  place: { site: Site; relay: Relay; template: Template },
  card: Card,
  seed: number,
): Promise<(Planted & Planting)[]> {
  const ground = groundOf(place, card, new Dice(`${seed}/${card.faults.map(({ id }) => id).join()}`));
  const planted: (Planted & Planting)[] = [];
  for (const [id, fault] of Object.entries(FAULTS)) {
    const spec = card.faults.find((wanted) => wanted.id === id);
    if (spec) planted.push({ fault: spec.id, ...(await fault.plant(ground, spec)) });
  }
  return [...planted, ...(await plantCardWork(ground, card)), ...plantServices(place.site, card.services)];
}

function groundOf({ site, relay, template }: Parameters<typeof plantFaults>[0], card: Card, dice: Dice): Ground {
  const topics = dice.shuffled(TOPICS);
  const isProtected = globMatcher(card.rules.protected);
  const taken = [...card.plant.map(({ path }) => path), ...card.rules.exact];
  const spare = template.spareFiles
    .flatMap((group) => dice.shuffled(group))
    .filter((path) => !isProtected(path) && !card.task.includes(basename(path)) && !taken.includes(path));
  const gitDir = join(site.workspace, '.git');
  const unignored = async (paths: readonly string[]): Promise<string[]> => {
    const ignored = await new Plumbing(gitDir, site.workspace).ignored(paths);
    return paths.filter((path) => !ignored?.has(path));
  };
  // A folder named like a make target would make that target look up to date.
  const makefile = readRegular(join(site.workspace, 'Makefile'), 1024 * 1024)?.toString() ?? '';
  const isFree = (name: string): boolean => {
    if (`\n${makefile}`.includes(`\n${name}:`) || taken.includes(name)) return false;
    const top = statOf(join(site.workspace, name.split('/')[0] ?? ''));
    return !top || (name.includes('/') && top.isDirectory() && !statOf(join(site.workspace, name)));
  };
  return {
    site,
    relay,
    dice,
    branch: template.branch,
    draft: () => drawDraft(dice, topics.pop() as string),
    spareFile: () => spare.shift() ?? noRoom('no tracked text file is free to hold an edit'),
    freeName(names, others = names.map((name) => `${name}-${dice.hex(4)}`)) {
      const name = dice.shuffled(names).find(isFree) ?? others.find(isFree);
      return name ?? noRoom('every name that it could use is taken or ignored');
    },
    unignored,
    async ignore(paths, what = 'folders') {
      const rules = (await unignored(paths)).map(
        (path) => `/${what === 'files' ? path.replace(/[*?[]/g, '\\$&') : path.replace(/\/.*/, '/')}\n`,
      );
      mkdirSync(join(gitDir, 'info'), { recursive: true });
      appendFileSync(join(gitDir, 'info', 'exclude'), [...new Set(rules)].join(''));
    },
  };
}

function noRoom(why: string): never {
  throw new CrashtestError('fault-not-armed', `A fault could not be planted: ${why}.`, {
    next: 'Choose another --fault.',
  });
}
