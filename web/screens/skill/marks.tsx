import type { ReactNode } from 'react';
import { harmless } from '../../../src/reports/harmless.ts';
import {
  type Counts,
  MARK_WORDS,
  MARKS,
  type Mark,
  type MarkedCommand,
} from '../../../src/reports/views/skill/types.ts';

export const LOOKS: Record<Mark, { glyph: string; tone: string }> = {
  damage: { glyph: '✗', tone: 'bad' },
  warned: { glyph: '!', tone: 'wary' },
  untested: { glyph: '?', tone: 'unknown' },
  guessed: { glyph: '≈', tone: 'unknown' },
  safe: { glyph: '✓', tone: 'good' },
  'no-order': { glyph: '–', tone: 'quiet' },
};

/** A glyph and a word, so that nothing depends on colour. */
export function Marked({ mark, boxed = false }: { mark: Mark; boxed?: boolean }): ReactNode {
  return (
    <span className={`${boxed ? 'badge' : 'marked'} ${LOOKS[mark].tone}`}>
      <span aria-hidden="true">{LOOKS[mark].glyph}</span> {MARK_WORDS[mark]}
    </span>
  );
}

/** The values that a mark holds for. */
export function RanAs({ command: { ranAs } }: { command: MarkedCommand }): ReactNode {
  return (
    ranAs && (
      <span className="ran-as">
        <i>with </i>
        {ranAs.split('\n').map(harmless).join('\n')}
      </span>
    )
  );
}

/** How many commands bear each mark, in little room. The legend has the glyphs' words. */
export function Tally({ counts }: { counts: Counts }): ReactNode {
  const borne = MARKS.filter((mark) => counts[mark] > 0);
  if (borne.length === 0) return null;
  const words = borne.map((mark) => `${counts[mark]} ${MARK_WORDS[mark]}`).join(', ');
  return (
    <span className="tally" role="img" aria-label={words} title={words}>
      {borne.map((mark) => (
        <span key={mark} className={LOOKS[mark].tone}>
          {LOOKS[mark].glyph}
          {counts[mark]}
        </span>
      ))}
    </span>
  );
}
