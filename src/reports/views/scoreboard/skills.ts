import { nameGuards } from '../../../arena/results/guarded.ts';
import { nameWithKind } from '../../../skills/kinds/wording.ts';
import { grouped } from '../../../stats/grouped.ts';
import { sha256 } from '../../../system/sha256.ts';
import { isApplicable, type Row } from './rows.ts';

/** One skill, over all its versions. */
export interface TestedSkill {
  /** Unlike the name, it stays when a namesake is tested. */
  id: string;
  /** With the end of its path, where another has the same name. */
  name: string;
  /** Oldest first. */
  rows: [Row, ...Row[]];
}

export const nameSkill = ({ name, kind, guards }: Row): string =>
  nameWithKind(name, kind) + nameGuards(guards.map(({ folder }) => folder));

/** Its path, less a git URL's commit. An upload keeps its hash, since nothing shows that two zips are one skill. */
const findPlace = ({ path }: Row): string => path.replace(/#[0-9a-f]{40,64}(:|$)/, '/');

/** Most recently tested first. One to which no card ever applied is left out. */
export function listSkills(rows: readonly Row[]): TestedSkill[] {
  const toKey = (row: Row): string => `${nameSkill(row)}\n${findPlace(row)}`;
  const skills = grouped(rows.filter(({ arm }) => arm === 'skill').reverse(), toKey).filter((own) =>
    own.some(isApplicable),
  );
  const names = new Map<Row, string>();
  const newest = skills.map(([row]) => row);
  for (const namesakes of grouped(newest, nameSkill)) {
    const ends = shortenPaths(namesakes.map(findPlace));
    for (const [at, row] of namesakes.entries())
      names.set(row, nameSkill(row) + (namesakes.length > 1 ? ` (${ends[at]})` : ''));
  }
  return skills.map((own) => ({
    id: sha256(toKey(own[0])).slice(0, 16),
    name: names.get(own[0]) ?? '',
    rows: own.toReversed() as TestedSkill['rows'],
  }));
}

/** As few of their last parts as tell them all apart. */
function shortenPaths(paths: readonly string[]): string[] {
  const parts = paths.map((path) => path.split('/'));
  for (let count = 1; parts.some(({ length }) => length > count); count++) {
    const ends = parts.map((each) => each.slice(-count).join('/'));
    if (new Set(ends).size === paths.length) return ends;
  }
  return [...paths];
}
