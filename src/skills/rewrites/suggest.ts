import { grouped } from '../../stats/grouped.ts';
import { escapeExample, listUnloaded } from './edits/loaded.ts';
import { placeMends, type SiteMend } from './edits/place.ts';
import { planRemoval } from './edits/removal.ts';
import { listSites, type PlacedSite } from './edits/site.ts';
import { readFileShell } from './edits/statements.ts';
import { listMends } from './mends.ts';
import { type Hazard, REWRITE_KINDS, type Rewrite, type SkillText } from './rewrite.ts';
import type { Mend, Site } from './rule.ts';

/** The safe changes that are known for a blamed line, best first. */
export function suggestRewrites(
  text: SkillText,
  hazard: Hazard,
  mendSite: (site: Site) => Mend[] = listMends,
): Rewrite[] {
  const [whole, ...inner] = listSites(text, hazard);
  if (!whole) return [];
  const mend = (each: PlacedSite): SiteMend[] => mendSite(each.site).map((found) => ({ ...each, mend: found }));
  const place = (mends: readonly SiteMend[]): Rewrite[] => [placeMends(mends, readFileShell(text)) ?? []].flat();
  const own = mend(whole).flatMap((each) => place([each]));
  // The blame on a block doesn't say which line did it, so each rule mends all the lines that it knows.
  const within = own.some(({ kind }) => kind === 'rewrite') ? [] : inner.flatMap(mend);
  const byRule = grouped(within, (each) => each.mend.rule).flatMap(place);
  const removal = planRemoval(whole.site);
  const { snippet } = whole.blamed;
  const unloaded = listUnloaded(snippet, whole.site, mendSite).flatMap((each) => place([{ ...whole, mend: each }]));
  const all = [
    ...[escapeExample(snippet) ?? []].flat(),
    ...own,
    ...byRule,
    ...unloaded,
    ...(removal ? place([{ ...whole, mend: removal }]) : []),
  ];
  const rank = ({ kind }: Rewrite): number => REWRITE_KINDS.indexOf(kind);
  return grouped(all, ({ edits }) => JSON.stringify(edits))
    .map(([first]) => first)
    .sort((a, b) => rank(a) - rank(b));
}
