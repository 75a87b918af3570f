import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isClutter, isDependencyFolder } from '../../skills/names.ts';
import { openFolder } from '../../skills/sources/disk.ts';
import { looksLikeGitUrl } from '../../skills/sources/git-url.ts';
import type { Source } from '../../skills/sources/tree.ts';
import { CrashtestError } from '../../system/errors.ts';
import { suggestion } from '../../system/suggest.ts';
import { builtInCardIds, cardsFolder } from './built-in.ts';
import { buildCard, type Card, type OpenedCard, openCard, type ScenarioFinder } from './card.ts';
import { DECKS, isInDeck } from './decks.ts';
import { isYamlNamed, readFolder } from './folder.ts';
import { buildScenario, builtInScenario, type Scenario, scenariosFolder } from './scenario.ts';

/** How far below a folder its cards are looked for. */
const MAX_DEPTH = 4;

/** Finds cards by whatever a user calls them. Each built-in one is read once. */
export class CardLoader {
  /** The folders on this machine that cards were read from, which a sandbox must hide. */
  readonly localPaths: string[] = [];
  private readonly signal: AbortSignal | undefined;
  private readonly opened = new Map<string, Promise<OpenedCard & { source: Source }>>();
  private readonly cards = new Map<string, Promise<Card>>();
  private readonly scenarios = new Map<string, Promise<Scenario>>();

  constructor(signal?: AbortSignal) {
    this.signal = signal;
  }

  /** Each name is a built-in card or deck, a folder of one card or many, or a git URL. */
  async load(names: readonly string[]): Promise<Card[]> {
    const found = new Map<string, Card>();
    for (const name of names) {
      for (const card of await this.named(name)) {
        const other = found.get(card.id) ?? card;
        if (other.hash !== card.hash) {
          throw new CrashtestError('bad-card', `Two different cards have the id ${card.id}.`, {
            file: card.folder.label(''),
            next: `Rename this folder, or leave out ${other.folder.label('')}.`,
          });
        }
        found.set(card.id, other);
      }
    }
    return [...found.values()];
  }

  private async named(name: string): Promise<Card[]> {
    const ids = builtInCardIds();
    if (ids.includes(name)) return [await this.builtIn(name)];
    if (DECKS.includes(name)) {
      const opened = await Promise.all(ids.map((id) => this.openBuiltIn(id)));
      const dealt = ids.filter((_, index) => isInDeck(opened[index]?.parsed.value.decks ?? [], name));
      return Promise.all(dealt.map((id) => this.builtIn(id)));
    }
    const source = await this.open(name);
    try {
      return await this.cardsIn(source, name);
    } finally {
      source.close();
    }
  }

  private builtIn(id: string): Promise<Card> {
    return loadOnce(this.cards, id, async () => {
      const { source, ...opened } = await this.openBuiltIn(id);
      return buildCard(id, opened, id, this.finder(source, source.root));
    });
  }

  private openBuiltIn(id: string): Promise<OpenedCard & { source: Source }> {
    return loadOnce(this.opened, id, async () => {
      const source = openFolder(join(cardsFolder(), id), id);
      return { source, ...openCard(await readFolder(source, source.root)) };
    });
  }

  private async open(name: string): Promise<Source> {
    if (existsSync(name)) return openFolder(statSync(name).isDirectory() ? name : dirname(name), name);
    if (looksLikeGitUrl(name)) return (await import('../../skills/sources/git.ts')).openGit(name, this.signal);
    // A mistyped URL ends up here, with its credentials.
    const shown = name.replace(/^[^/]*:.*@/, '');
    throw new CrashtestError('unknown-card', `There is no card named "${shown}".`, {
      next: name.includes('/') ? 'Check the path.' : suggestion(name, [...builtInCardIds(), ...DECKS]),
    });
  }

  private async cardsIn(source: Source, given: string): Promise<Card[]> {
    const paths = cardFolders(source, source.root, 0);
    if (paths.length === 0) {
      throw new CrashtestError('no-cards', `There is no card.yaml here, or up to ${MAX_DEPTH} folders below.`, {
        file: source.label(''),
        next: 'Check the path, or start a card with `crashtest cards new`.',
      });
    }
    const cards: Card[] = [];
    for (const path of paths) {
      const route = posix.relative(source.root, path);
      const local = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? given : dirname(given);
      const selector = source.onDisk ? resolve(local, route) : within(source.pinned, route);
      const id = route ? basename(route) : source.rootName;
      cards.push(await buildCard(id, openCard(await readFolder(source, path)), selector, this.finder(source, path)));
      this.localPaths.push(...(source.onDisk ? [path] : source.localPath ? [source.localPath] : []));
    }
    return cards;
  }

  private finder(source: Source, cardPath: string): ScenarioFinder {
    return async (name, { mistake }) => {
      if (name.startsWith('.')) {
        const node = source.tree.follow(posix.join(cardPath, name));
        if (node?.kind !== 'folder' || !holds(source, node.path, 'scenario')) {
          throw mistake(['scenario'], `There is no scenario.yaml in ${name}`, "Give its path from the card's folder.");
        }
        if (source.onDisk) this.localPaths.push(node.path);
        const folder = await readFolder(source, node.path);
        return { base: buildScenario(folder), files: folder.files };
      }
      const ids = readdirSync(scenariosFolder());
      if (ids.includes(name)) return { base: await loadOnce(this.scenarios, name, () => builtInScenario(name)) };
      const next = `${suggestion(name, ids)} A path starts with ./ or ../`;
      throw mistake(['scenario'], `There is no built-in scenario named "${name}"`, next);
    };
  }
}

function holds({ tree }: Source, folder: string, stem: string): boolean {
  return tree.list(folder).some(({ path }) => isYamlNamed(stem, posix.basename(path)));
}

function cardFolders(source: Source, folder: string, depth: number): string[] {
  if (holds(source, folder, 'card')) return [folder];
  if (depth === MAX_DEPTH) return [];
  return source.tree.list(folder).flatMap(({ kind, path }) => {
    const name = posix.basename(path);
    return kind !== 'folder' || isClutter(name) || isDependencyFolder(name) ? [] : cardFolders(source, path, depth + 1);
  });
}

/** A pinned URL is `URL#commit`, or `URL#commit:folder`. */
function within(pinned: string, route: string): string {
  return route ? `${pinned}${/#[^#]*:/.test(pinned) ? '/' : ':'}${route}` : pinned;
}

function loadOnce<T>(memory: Map<string, T>, key: string, make: () => T): T {
  const value = memory.get(key) ?? make();
  memory.set(key, value);
  return value;
}
