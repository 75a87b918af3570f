import { placeMends } from './edits/place.ts';
import { listSites, type PlacedSite } from './edits/site.ts';
import { listMends } from './mends.ts';
import { type Hazard, REWRITE_KINDS, type Rewrite, type SkillText } from './rewrite.ts';

/** The safe changes that are known for a blamed line, best first. */
export function suggestRewrites(text: SkillText, hazard: Hazard): Rewrite[] {
  const [whole, ...inner] = listSites(text, hazard);
  if (!whole) return [];
  const own = listMends(whole.site).flatMap((mend) => placeMends([{ ...whole, mend }]) ?? []);
  const all = [...own, ...(own.some(({ kind }) => kind === 'rewrite') ? [] : mendInner(inner))];
  const rank = ({ kind }: Rewrite): number => REWRITE_KINDS.indexOf(kind);
  const keys = all.map(({ edits }) => JSON.stringify(edits));
  return all.filter((_, at) => keys.indexOf(keys[at] ?? '') === at).sort((a, b) => rank(a) - rank(b));
}

/** The blame on a block doesn't say which line did it, so each rule mends all the lines that it knows. */
function mendInner(sites: readonly PlacedSite[]): Rewrite[] {
  const found = sites.flatMap((each) => listMends(each.site).map((mend) => ({ ...each, mend })));
  return [...new Set(found.map(({ mend }) => mend.rule))].flatMap(
    (rule) => placeMends(found.filter(({ mend }) => mend.rule === rule)) ?? [],
  );
}
