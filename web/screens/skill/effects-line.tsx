import { type ReactNode, useState } from 'react';
import { harmless } from '../../../src/reports/harmless.ts';
import type { InstructionRow } from '../../../src/reports/views/skill/types.ts';

/** About two lines. */
const MAX_LENGTH = 130;

interface Props {
  row: InstructionRow;
  named: boolean;
  running: boolean;
}

export function EffectsLine({ row: { name, effects, mark }, named, running }: Props): ReactNode {
  const [whole, setWhole] = useState(false);
  const shown = effects.filter((_, at) => whole || at === 0 || effects.slice(0, at + 1).join('; ').length < MAX_LENGTH);
  const none = mark === 'damage' ? 'none but the damage that is marked' : 'none were seen';
  const isCut = shown.length < effects.length;
  return (
    <p>
      <strong>Effects{named && ` of ${harmless(name)}`}:</strong>{' '}
      {harmless(shown.join('; ')) || (running ? 'none so far' : none)}
      {isCut ? '; … ' : '. '}
      {(isCut || whole) && (
        <button type="button" className="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Fewer' : 'More'}
        </button>
      )}
    </p>
  );
}
