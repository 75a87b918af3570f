import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { copyInto, realPath } from '../../system/files.ts';
import { type Host, Site } from '../../system/site/site.ts';

/** Makes the folder that holds a match's sites. It is leased first, so that not even a kill leaves it for good. */
export function leaseScratch(store: Store): string {
  const folder = join(realPath(tmpdir()) ?? tmpdir(), `tmp.${randomBytes(6).toString('hex')}`);
  store.lease(folder);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (cause) {
    store.release(folder);
    throw new CrashtestError('no-scratch', `Could not make a temporary folder: ${messageOf(cause)}.`, {
      next: 'Point TMPDIR at a folder that you can write to.',
      cause,
    });
  }
  return folder;
}

/** Hands out sites under one folder. */
export class Scratch {
  readonly host: Host;
  private readonly folder: string;
  private made = 0;

  constructor(folder: string, host: Host) {
    this.folder = folder;
    this.host = host;
  }

  newFolder(): string {
    const folder = join(this.folder, String(++this.made));
    mkdirSync(folder);
    return folder;
  }

  copyOf(site: Site, signal: AbortSignal): Promise<Site> {
    return copySite(site, this.newFolder(), this.host, signal);
  }
}

/** A site with the same workspace, remote and home, and none of the original's shims. */
export async function copySite(site: Site, root: string, host: Host, signal: AbortSignal): Promise<Site> {
  await copyInto([site.path('src'), site.path('git'), site.path('home')], root, signal);
  return new Site(host, root, basename(site.workspace));
}
