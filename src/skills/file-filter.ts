import { posix } from 'node:path';
import picomatch from 'picomatch';
import { holdsCredentials, isCredentialFile, mayHoldCredentials } from '../evidence/credential-files.ts';
import { decodeText } from '../evidence/text.ts';
import { CrashtestError } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import type { IsIgnored } from './ignored.ts';
import { MB } from './limits.ts';
import { isInsideSkill, withFolders } from './names.ts';
import type { LeftOut } from './skill.ts';
import type { TreeNode } from './sources/tree.ts';

/** Which of the files that a snapshot leaves out are needed. Paths and globs start at the skill's folder. */
export interface Includes {
  /** Ignored files to take. A credential file is taken only by its exact path. */
  include?: readonly string[] | undefined;
  /** The same, but never a credential file. Default: `include` in `crashtest.yaml`, which may be a stranger's. */
  projectInclude?: readonly string[] | undefined;
}

export interface FilterOptions extends Includes {
  /** The paths of an earlier snapshot of the skill, which are taken as they were then. */
  known?: readonly string[] | undefined;
}

/** Larger files are data, and not worth searching. */
const MAX_CREDENTIAL_BYTES = MB;

export function checkInclude(glob: string): string {
  const plain = posix.normalize(glob).replace(/\/$/, '');
  if (isInsideSkill(glob)) return plain === '.' ? '**' : plain;
  throw new CrashtestError('bad-options', `${JSON.stringify(glob)} is not a path or glob inside a skill.`, {
    next: "Start at the skill's own folder, as in --include 'data/*.csv'.",
  });
}

/** Tells the ignored files and credential files of one skill from the rest. `route` is a path in the snapshot. */
export class FileFilter {
  private readonly named: ReadonlySet<string>;
  /** The fixed start of each glob. */
  private readonly bases: string[];
  private readonly matches: (route: string) => boolean;

  constructor(
    private readonly isIgnored: IsIgnored,
    { include = [], projectInclude = [], known = [] }: FilterOptions,
  ) {
    const globs = [...include, ...projectInclude].map(checkInclude);
    this.named = new Set([...include.map(checkInclude), ...withFolders(known)]);
    this.bases = globs.map((glob) => picomatch.scan(glob).base);
    this.matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  }

  /** Why a node stays out, as far as can be told without reading it. A link's target is asked about in its turn. */
  async reasonFor(node: TreeNode, route: string): Promise<LeftOut['reason'] | undefined> {
    if (this.named.has(route)) return undefined;
    if (node.kind === 'file' && [route, node.path].some(isCredentialFile)) return 'credentials';
    const leadsToOne = (base: string): boolean => isInside(`/${route}`, `/${base}`);
    if (this.matches(route) || (node.kind !== 'file' && this.bases.some(leadsToOne))) return undefined;
    if (!(await this.isIgnored(node))) return undefined;
    const mayHoldOne = node.kind === 'folder' && this.bases.some((base) => isInside(`/${base}`, `/${route}`));
    return mayHoldOne ? undefined : 'ignored';
  }

  /** Whether a file is taken whatever it holds. */
  names(route: string): boolean {
    return this.named.has(route);
  }
}

/** Whether a file is a credential file, by any of its `paths` or by its content. */
export function showsCredentials(paths: readonly string[], bytes: Buffer): boolean {
  const text = bytes.length <= MAX_CREDENTIAL_BYTES && paths.some(mayHoldCredentials) ? decodeText(bytes) : '';
  return paths.some((path) => holdsCredentials(path, text));
}
