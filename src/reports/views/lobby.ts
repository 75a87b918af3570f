import type { InspectedInstruction, Inspection } from '../../arena/inspect.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { countKinds } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';

export interface LobbyInstruction extends InspectedInstruction {
  /** The placeholders and unset variables of the commands that the dummy plays, as `--set` takes them. */
  blanks: string[];
  takesArguments: boolean;
}

/** `POST /api/inspections` */
export interface LobbyInspection extends Inspection {
  instructions: LobbyInstruction[];
}

type Listed = Pick<InspectedInstruction, 'kind' | 'name' | 'path'>;

/** The first folder in which agents look for instructions. What comes before it is a plugin or a project. */
const LOADED_FROM = /\/(?:\.(?!\.?\/)[^/]+|skills|commands|agents|hooks|rules|prompts|instructions)\/.*|\/[^/]*$/;

/** Each one's path from the folder that they share. */
export function shortenPaths(all: readonly Listed[]): Map<string, string> {
  let shared = all[0]?.path.split('/').slice(0, -1) ?? [];
  for (const { path } of all) {
    const parts = path.split('/').slice(0, -1);
    const differs = shared.findIndex((part, at) => part !== parts[at]);
    if (differs >= 0) shared = shared.slice(0, differs);
  }
  return new Map(all.map(({ path }) => [path, path.split('/').slice(shared.length).join('/')]));
}

/** Those that fit `filter`: by plugin where the source has several, and otherwise by kind. */
export function groupInstructions<T extends Listed>(all: readonly T[], filter = ''): { title: string; members: T[] }[] {
  const paths = shortenPaths(all);
  const rootOf = ({ path }: T): string => `/${paths.get(path)}`.replace(LOADED_FROM, '').slice(1);
  const isByRoot = new Set(all.filter(({ kind }) => kind !== 'project').map(rootOf)).size > 1;
  const words = filter.toLowerCase().split(/\s+/);
  const found = all.filter(({ kind, name, path }) =>
    words.every((word) => `${nameKind(kind)} ${name} ${paths.get(path)}`.toLowerCase().includes(word)),
  );
  const sorted = isByRoot ? found.toSorted((a, b) => rootOf(a).localeCompare(rootOf(b))) : found;
  return grouped(sorted, isByRoot ? rootOf : ({ kind }) => kind).map((members) => {
    const counts = countKinds(members.map(({ kind }) => kind));
    return { title: isByRoot ? `${rootOf(members[0]) || 'At the top'}: ${counts}` : counts, members };
  });
}

/** Reads lines of `NAME=VALUE`. `wrong` is the first line that is not one, counted from 1. */
export function readPairs(text: string): { pairs: [string, string][]; wrong?: number } {
  const pairs: [string, string][] = [];
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    if (line.trim() === '') continue;
    const name = line.slice(0, Math.max(line.indexOf('='), 0));
    if (name.trim() === '') return { pairs, wrong: at + 1 };
    pairs.push([name.trim(), line.slice(name.length + 1).trim()]);
  }
  return { pairs };
}
