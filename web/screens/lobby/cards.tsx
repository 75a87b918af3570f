import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ListedCard } from '../../../src/arena/authoring/list.ts';
import { Boss } from '../../art/boss.tsx';
import { api } from '../../lib/api.ts';
import { useRemembered } from '../../lib/remembered.ts';
import { Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { listDeck, toggle } from './choices.ts';

export function Cards({
  cards,
  chosen,
  onChange,
}: {
  cards: readonly ListedCard[];
  chosen: string[];
  onChange(cards: string[]): void;
}): ReactNode {
  const [own, setOwn] = useRemembered<ListedCard[]>('own cards', []);
  const [text, setText] = useState('');
  const add = useMutation({
    mutationFn: () => api<{ cards: ListedCard[] }>('cards', { source: text }),
    onSuccess(found) {
      const added = found.cards.map(({ selector }) => selector);
      setOwn(
        [...found.cards, ...own].filter(
          (card, at, all) =>
            all.findIndex(({ selector }) => selector === card.selector) === at &&
            !cards.some(({ selector }) => selector === card.selector),
        ),
      );
      onChange([...new Set([...chosen, ...added])]);
      setText('');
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
      <Form className="row importer" onSubmit={() => add.mutate()}>
        <label className="field">
          Your own cards: a folder or git URL
          <input value={text} spellCheck={false} onChange={({ target }) => setText(target.value)} />
        </label>
        <button type="submit" disabled={add.isPending || text.trim() === ''}>
          Add
        </button>
      </Form>
      <Problem title="No card was added" error={add.error} />
    </>
  );
}
