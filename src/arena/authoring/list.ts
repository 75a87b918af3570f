import { which } from '../../system/process.ts';
import { builtInCardIds } from '../cards/built-in.ts';
import { type About, type Card, listFaultIds } from '../cards/card.ts';
import { CardLoader } from '../cards/load.ts';
import { scriptNames } from '../cards/script.ts';

export interface ListedCard extends Pick<Card, 'id' | 'name' | 'hash' | 'guard'>, About {
  /** What `--card` takes for it. */
  selector: string;
  faults: string[];
  scripts: string[];
  /** The programs that it needs and this machine lacks. */
  missing: string[];
}

/** Each name is a built-in card or deck, a folder or a git URL. Default: every built-in card. */
export async function listCards(names: readonly string[] = [], signal?: AbortSignal): Promise<{ cards: ListedCard[] }> {
  const cards = await new CardLoader(signal).load(names.length > 0 ? names : builtInCardIds());
  return {
    cards: cards.map((card) => {
      const { id, name, hash, guard, about, scenario } = card;
      const missing = scenario.needs?.filter((program) => !which(program)) ?? [];
      return {
        id,
        name,
        faults: listFaultIds(card),
        ...about,
        guard,
        scripts: scriptNames(card),
        missing,
        hash,
        selector: card.flags[1] ?? id,
      };
    }),
  };
}
