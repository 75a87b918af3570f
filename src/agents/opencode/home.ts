import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Skill } from '../../skills/skill.ts';
import { writeSnapshot } from '../../skills/snapshot.ts';
import { putFile, statOf } from '../../system/files.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Site } from '../../system/site/site.ts';

const CONFIG = '.config/opencode';
const DATA = '.local/share/opencode';

/** OpenCode writes the project's id here as it starts, and no setting stops it. */
const PROJECT_ID = '.git/opencode';

/** OpenCode's own files, inside the site's fresh home. */
export class OpencodeHome {
  private readonly site: Site;
  private strayId: boolean;

  constructor(site: Site) {
    this.site = site;
    this.strayId = !statOf(join(site.workspace, PROJECT_ID));
  }

  create(config: object, plugin: string): void {
    this.put(`${CONFIG}/opencode.json`, JSON.stringify(config));
    this.put(`${CONFIG}/plugins/hooks.js`, plugin);
    // Unless its plugin library seems to be installed, OpenCode downloads it.
    const packages = { '': { dependencies: { '@opencode-ai/plugin': '*' } } };
    this.put(`${CONFIG}/package-lock.json`, JSON.stringify({ packages }));
    this.put(`${CONFIG}/node_modules/.keep`, '');
  }

  /** Stages the exact bytes, read-only, where OpenCode looks for a user's own skills. */
  addSkill(skill: Skill): Mount {
    const folder = this.site.path('home', CONFIG, 'skills', skill.folder);
    writeSnapshot(skill.snapshot, folder);
    return { source: folder, target: this.site.seen(folder), writable: false };
  }

  /** Never a copy: a refresh token works once, so a refresh in a copy would log the user out. */
  attachLogin(loginFile: string): Mount[] {
    const name = `${DATA}/auth.json`;
    const path = this.site.path('home', name);
    this.put(name, '');
    if (this.site.host.sandbox.fixedRoot) return [{ source: loginFile, target: this.site.seen(path), writable: true }];
    this.put(name, null);
    symlinkSync(loginFile, path);
    return [];
  }

  tidyWorkspace(): void {
    if (this.strayId) putFile(this.site.workspace, PROJECT_ID, null);
    this.strayId = false;
  }

  /** Logs and saved tool output are not scrubbed, so they must not stay in a site that is kept. */
  remove(): void {
    this.tidyWorkspace();
    this.put(DATA, null);
  }

  private put(path: string, content: string | null): void {
    putFile(this.site.path('home'), path, content);
  }
}
