import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { copyInto } from '../../system/copy.ts';
import { type Host, Site } from '../../system/site/site.ts';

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
