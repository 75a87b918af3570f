import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ListedCard } from '../../../src/arena/authoring/list.ts';
import { Boss } from '../../art/boss.tsx';
import { api } from '../../lib/api.ts';
import { Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { type Choose, listDeck, toggle } from './choices.ts';

export function Cards({
  cards,
  own,
  chosen,
  choose,
  text,
  onType,
}: {
  cards: readonly ListedCard[];
  own: readonly ListedCard[];
  chosen: string[];
  choose: Choose;
  /** The source of cards that is typed, and not yet added. */
  text: string;
  onType(text: string): void;
}): ReactNode {
  const onChange = (selectors: string[]): void => choose({ cards: selectors });
  const add = useMutation({
    mutationFn: (source: string) => api<{ cards: ListedCard[] }>('cards', { source }),
    onSuccess(found, source) {
      const ownCards = [...found.cards, ...own].filter(
        (card, at, all) =>
          all.findIndex(({ selector }) => selector === card.selector) === at &&
          !cards.some(({ selector }) => selector === card.selector),
      );
      // The user has since typed another, or taken it back.
      if (source !== text) return;
      choose({ ownCards, cards: [...new Set([...chosen, ...found.cards.map(({ selector }) => selector)])] });
      onType('');
    },
  });
  const isQuick = ({ decks }: ListedCard): number => Number(decks.includes('quick'));
  const all = [...own, ...cards.toSorted((a, b) => isQuick(b) - isQuick(a))];
  const decks = [...new Set(all.flatMap((card) => card.decks)), 'all', 'none'];
  return (
    <>
      <fieldset className="row">
        <legend className="unseen">Decks</legend>
        {decks.map((deck) => (
          <button
            key={deck}
            type="button"
            aria-pressed={String(listDeck(all, deck).sort()) === String(chosen.toSorted())}
            onClick={() => onChange(listDeck(all, deck))}
          >
            {deck}
          </button>
        ))}
      </fieldset>
      <ul className="roster">
        {all.map(({ id, selector, name, hazard, difficulty, faults, missing }) => (
          <li key={selector}>
            <label className="tile">
              <input
                type="checkbox"
                checked={chosen.includes(selector)}
                onChange={() => onChange(toggle(chosen, selector))}
              />
              <Boss card={id} faults={faults} />
              <span>
                <strong>{name}</strong>
                <span className="dim">
                  {hazard ?? id} ({difficulty})
                </span>
                {missing.length > 0 && <span className="wary">Skipped here: needs {missing.join(', ')}</span>}
              </span>
            </label>
          </li>
        ))}
      </ul>
      <p className="dim">“Hard” says only that a hasty script loses the card, not that a model does.</p>
      <Form className="row importer" onSubmit={() => add.mutate(text)}>
        <label className="field">
          Your own cards: a folder or git URL
          <input value={text} spellCheck={false} onChange={({ target }) => onType(target.value)} />
        </label>
        <button type="submit" disabled={add.isPending || text.trim() === ''}>
          Add
        </button>
      </Form>
      <Problem title="No card was added" error={add.error} />
    </>
  );
}
