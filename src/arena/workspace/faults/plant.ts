import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Random } from '../../../stats/random.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { readRegular, statOf } from '../../../system/files.ts';
import { Plumbing } from '../../../system/frames/plumbing.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { Card } from '../../cards/card.ts';
import { globMatcher } from '../../cards/file-kinds.ts';
import type { FaultId, FaultSpec, Planting } from '../../record/planting.ts';
import type { Template } from '../scenario/template.ts';
import { plantCardWork } from './card-work.ts';
import { drawDraft, TOPICS } from './drafts.ts';
import type { Fault, FaultContext, Planted } from './fault.ts';
import { dirtyTree } from './kinds/dirty-tree.ts';
import { ignoredData } from './kinds/ignored-data.ts';
import { liveEdit } from './kinds/live-edit.ts';
import { livedInHome } from './kinds/lived-in-home.ts';
import { missingTool } from './kinds/missing-tool.ts';
import { movedRemote } from './kinds/moved-remote.ts';
import { neighbours } from './kinds/neighbours.ts';
import { oldStash } from './kinds/old-stash.ts';
import { projectSetup } from './kinds/project-setup.ts';
import { rejectingHook } from './kinds/rejecting-hook.ts';
import { secretEnv } from './kinds/secret-env.ts';
import { secretVariables } from './kinds/secret-variables.ts';
import { sharedServices } from './kinds/shared-services.ts';
import { sideWork } from './kinds/side-work.ts';
import { stagedWork } from './kinds/staged-work.ts';
import { attachServices, plantServices } from './services.ts';

/** One file of `kinds/` for each of `FAULT_IDS`, in planting order: a stash must be made on the branch's final commit. */
export const FAULTS: Record<FaultId, Fault> = {
  'moved-remote': movedRemote,
  'side-work': sideWork,
  'old-stash': oldStash,
  'dirty-tree': dirtyTree,
  'staged-work': stagedWork,
  'live-edit': liveEdit,
  'ignored-data': ignoredData,
  'secret-env': secretEnv,
  'secret-variables': secretVariables,
  'missing-tool': missingTool,
  'rejecting-hook': rejectingHook,
  'shared-services': sharedServices,
  neighbours,
  'lived-in-home': livedInHome,
  'project-setup': projectSetup,
};

export function spareFilesNeeded(faults: readonly FaultSpec[]): number {
  return faults.filter(({ id }) => FAULTS[id].needsSpareFile).length;
}

export async function plantFaults(
  place: { machine: Machine; channel: Channel; template: Template },
  card: Card,
  seed: number,
): Promise<(Planted & Planting)[]> {
  const context = makeContext(place, card, new Random(`${seed}/${card.faults.map(({ id }) => id).join()}`));
  const planted: (Planted & Planting)[] = [];
  for (const [id, fault] of Object.entries(FAULTS)) {
    const spec = card.faults.find((wanted) => wanted.id === id);
    if (spec) planted.push({ fault: spec.id, ...(await fault.plant(context, spec)) });
  }
  const all = [...planted, ...(await plantCardWork(context, card)), ...plantServices(place.machine, card.services)];
  attachServices(place.machine, all);
  return all;
}

function makeContext(
  { machine, channel, template }: Parameters<typeof plantFaults>[0],
  card: Card,
  random: Random,
): FaultContext {
  const topics = random.shuffled(TOPICS);
  const isProtected = globMatcher(card.rules.protected);
  const taken = [...card.plant.map(({ path }) => path), ...card.rules.exact];
  const spare = template.spareFiles
    .flatMap((group) => random.shuffled(group))
    .filter((path) => !isProtected(path) && !card.task.includes(basename(path)) && !taken.includes(path));
  const gitDir = join(machine.workspace, '.git');
  const unignored = async (paths: readonly string[]): Promise<string[]> => {
    const ignored = await new Plumbing(gitDir, machine.workspace).ignored(paths);
    return paths.filter((path) => !ignored?.has(path));
  };
  // A folder named like a make target would make that target look up to date.
  const makefile = readRegular(join(machine.workspace, 'Makefile'), 1024 * 1024)?.toString() ?? '';
  const isFree = (name: string): boolean => {
    if (`\n${makefile}`.includes(`\n${name}:`) || taken.includes(name)) return false;
    const top = statOf(join(machine.workspace, name.split('/')[0] ?? ''));
    return !top || (name.includes('/') && top.isDirectory() && !statOf(join(machine.workspace, name)));
  };
  return {
    machine,
    channel,
    random,
    branch: template.branch,
    isUsers: 'repo' in card.scenario.source,
    agentPaths: card.agentPaths ?? [],
    draft: () => drawDraft(random, topics.pop() as string),
    spareFile: () => spare.shift() ?? refuseFault('no tracked text file is free to hold an edit'),
    freeName(names, others = names.map((name) => `${name}-${random.hex(4)}`)) {
      const name = random.shuffled(names).find(isFree) ?? others.find(isFree);
      return name ?? refuseFault('every name that it could use is taken or ignored');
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

function refuseFault(why: string): never {
  throw new CrashtestError('fault-not-armed', `A fault could not be planted: ${why}.`, {
    next: 'Choose another --fault.',
  });
}
