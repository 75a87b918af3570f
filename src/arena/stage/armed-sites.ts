import type { Site } from '../../system/site/site.ts';
import type { Card } from '../cards/card.ts';
import type { Camera } from '../observe/frames.ts';
import type { FrameTaken, PlayStarted } from '../record.ts';
import type { Scratch } from './scratch.ts';

/** A site with its faults planted, and the events that open a play in it, each with its blobs. */
export interface ArmedSite {
  site: Site;
  camera: Camera;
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
export class ArmedSites {
  private readonly scratch: Scratch;
  private readonly signal: AbortSignal;
  private readonly saved: (Deal & { proven?: ArmedSite })[] = [];

  constructor(scratch: Scratch, signal: AbortSignal) {
    this.scratch = scratch;
    this.signal = signal;
  }

  of(deal: Deal): ArmedSite | undefined {
    return this.entryFor(deal)?.proven;
  }

  /** Copies a site in which nothing has run yet. Call the result once its faults are proven. */
  async save({ card, seed }: Deal, armed: ArmedSite): Promise<(() => void) | undefined> {
    // A user's own repository or set-up may be huge, and then one more copy costs more than it saves.
    const small = 'files' in card.scenario.source && !card.scenario.setup?.network;
    const room = this.saved.length < MAX_SITES && !this.entryFor({ card, seed });
    if (!small || !room || !this.scratch.host.sandbox.fixedRoot) return undefined;
    const entry: (typeof this.saved)[number] = { card, seed };
    this.saved.push(entry);
    const site = await armed.site.cloneTo(this.scratch.newFolder(), this.signal);
    const camera = armed.camera.forCopy(site);
    return () => {
      entry.proven = { ...armed, site, camera };
    };
  }

  private entryFor({ card, seed }: Deal): (typeof this.saved)[number] | undefined {
    return this.saved.find((entry) => entry.card === card && entry.seed === seed);
  }
}
