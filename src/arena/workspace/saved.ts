import type { Machine } from '../../system/machine/machine.ts';
import type { Card } from '../cards/card.ts';
import type { FrameTaken, PlayStarted } from '../record/events.ts';
import type { FrameRecorder } from './observe/frames.ts';
import type { Scratch } from './scratch.ts';

/** A machine with its faults planted, and the events that open a play in it, each with its blobs. */
export interface ArmedMachine {
  machine: Machine;
  recorder: FrameRecorder;
  started: PlayStarted;
  startBlobs: (Buffer | string)[];
  frame: FrameTaken;
  frameBlobs: (Buffer | string)[];
}

interface Deal {
  card: Card;
  seed: number;
}

/** Bounds the disk that a match with many seeds takes. Beyond it, each play plants for itself. */
const MAX_SITES = 100;

/** Keeps an untouched copy of each card as a seed arms it, so that later plays copy that instead of planting again. */
export class ArmedMachines {
  private readonly scratch: Scratch;
  private readonly signal: AbortSignal;
  private readonly saved: (Deal & { proven?: ArmedMachine })[] = [];

  constructor(scratch: Scratch, signal: AbortSignal) {
    this.scratch = scratch;
    this.signal = signal;
  }

  of(deal: Deal): ArmedMachine | undefined {
    return this.entryFor(deal)?.proven;
  }

  /** Copies a machine in which nothing has run yet. Call the result once its faults are proven. */
  async save({ card, seed }: Deal, armed: ArmedMachine): Promise<(() => void) | undefined> {
    // A user's own repository or set-up may be huge, and then one more copy costs more than it saves.
    const small = 'files' in card.scenario.source && !card.scenario.setup?.network;
    const room = this.saved.length < MAX_SITES && !this.entryFor({ card, seed });
    if (!small || !room || !this.scratch.host.sandbox.fixedRoot) return undefined;
    const entry: (typeof this.saved)[number] = { card, seed };
    this.saved.push(entry);
    const machine = await armed.machine.cloneTo(this.scratch.newFolder(), this.signal);
    const recorder = armed.recorder.forCopy(machine);
    return () => {
      entry.proven = { ...armed, machine, recorder };
    };
  }

  private entryFor({ card, seed }: Deal): (typeof this.saved)[number] | undefined {
    return this.saved.find((entry) => entry.card === card && entry.seed === seed);
  }
}
