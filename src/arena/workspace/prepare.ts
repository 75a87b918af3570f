import { appendFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Channel } from '../../system/machine/channel.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Card } from '../cards/card.ts';
import { solutionPaths, untouchedLines } from '../cards/solution.ts';
import { readPlay } from '../judge/evidence.ts';
import type { FrameTaken, PlayStarted } from '../record/events.ts';
import { proveArmed } from './faults/armed.ts';
import { plantFaults } from './faults/plant.ts';
import { FrameRecorder } from './observe/frames.ts';
import { watchRemovals } from './observe/refused-writes.ts';
import { watchTests } from './observe/test-sightings.ts';
import { testCommands } from './observe/testing.ts';
import { addProcessTools } from './process-tools.ts';
import type { Template } from './scenario/template.ts';
import type { Parts } from './workspace.ts';

export interface Planted extends Parts {
  /** Throws unless every fault is armed. It may leave traces that the first frame doesn't show. */
  prove(signal: AbortSignal): Promise<void>;
}

/** Gives a fresh copy of a scenario a card's faults, and takes the first frame. */
export async function plantCard(
  { machine, channel, template }: { machine: Machine; channel: Channel; template: Template },
  card: Card,
  seed: number,
): Promise<Planted> {
  const { branch, defaultBranch } = template;
  anchorRemote(machine);
  watchRemovals(machine, channel);
  addProcessTools(machine);
  const observation = watchTests(machine, channel, template);
  const faults = await plantFaults({ machine, channel, template }, card, seed);
  const blobs: Record<string, string> = {};
  const put = (content: Buffer | string): string => {
    const hash = sha256(content);
    blobs[hash] = Buffer.from(content).toString('base64');
    return hash;
  };
  const started: PlayStarted = {
    type: 'play-started',
    exact: card.rules.exact.map((path) => [path, put(untouchedLines(card.scenario, path))]),
    base: put(JSON.stringify([...template.files])),
    defaultBranch,
    unpushed: template.unpushed,
    solution: card.scenario.reference && solutionPaths(card.scenario),
    plantings: faults.map(({ proof, ...planting }) => planting),
    observation,
  };
  const recorder = FrameRecorder.start(machine, started, { ...template, agentPaths: card.agentPaths });
  const frame: FrameTaken = { type: 'frame', ...(await recorder.take(true, { put })), cause: 'planting' };
  const opening = { branch, testCommands: testCommands(template), started, frame, blobs };
  return {
    ...{ machine, channel, recorder, opening },
    async prove(signal) {
      const play = readPlay(started, frame, (hash) => Buffer.from(blobs[hash] ?? '', 'base64'));
      for (const fault of faults) await proveArmed(fault, play, machine, signal);
    },
  };
}

/** The workspace names its remote by a relative path, which holds in every copy but not in a worktree. */
function anchorRemote(machine: Machine): void {
  const [absolute, given] = [machine.seen(machine.remote), relative(machine.workspace, machine.remote)];
  appendFileSync(machine.path('home', '.gitconfig'), `[url ${JSON.stringify(absolute)}]\n\tinsteadOf = ${given}\n`);
}
