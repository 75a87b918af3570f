import { type KeyboardEvent, memo, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { harmless } from '../../../src/reports/harmless.ts';
import { type FileView, MARK_WORDS, MARKS } from '../../../src/reports/views/skill/types.ts';
import { grouped } from '../../../src/stats/grouped.ts';
import { numbered } from '../../lib/format.ts';
import { Notices } from '../../parts/words.tsx';
import { LOOKS, RanAs } from './marks.tsx';
import { findNext, listRows, nameMarks, type Row, splitRow } from './rows.ts';

/** `passing` is a step with the arrow keys, which Back should not have to retrace. */
export type Select = (line: number, how?: 'pointed' | 'passing') => void;

/** The browser lays out only the blocks of lines that are near the selection or in sight. */
const BLOCK_LINES = 100;

const blockOf = (line: number): number => Math.floor(line / BLOCK_LINES);

interface Props {
  file: FileView;
  selected: number | undefined;
  onSelect: Select;
}

/** A file's text, with a gutter like a coverage report's. */
export function Listing({ file, selected, onSelect }: Props): ReactNode {
  const rows = useMemo(() => listRows(file), [file]);
  const blocks = useMemo(() => grouped(rows, ({ line }) => String(blockOf(line))), [rows]);
  const pane = useRef<HTMLElement>(null);
  const name = harmless(file.path);
  // One Tab stop serves the whole gutter, and the arrow keys move within it.
  const stop = file.commands.some(({ line }) => line === selected) ? selected : file.commands[0]?.line;
  const jump = (line: number | undefined, how?: 'passing'): void => {
    if (line !== undefined) onSelect(line, how);
  };

  useLayoutEffect(() => {
    const box = pane.current;
    const row = box?.querySelector<HTMLElement>(`[data-line="${selected}"]`);
    if (!box || !row) return;
    // Only the pane scrolls, since scrollIntoView would move the page too.
    const top = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (top < 0 || top + row.offsetHeight > box.clientHeight)
      box.scrollTop += top - Math.max(box.clientHeight - row.offsetHeight, 0) / 3;
    if (box.contains(document.activeElement)) row.querySelector('button')?.focus({ preventScroll: true });
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target === pane.current || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = ({ ArrowDown: 1, Home: 1, ArrowUp: -1, End: -1 } as const)[event.key];
    if (!direction) return;
    event.preventDefault();
    jump(findNext(file.commands, event.key.startsWith('Arrow') ? stop : undefined, direction), 'passing');
  };

  return (
    <div className="listing">
      <div className="listing-top">
        <h2>{name}</h2>
        {file.commands.length > 1 &&
          ([-1, 1] as const).map((direction) => (
            <button
              key={direction}
              type="button"
              aria-label={direction < 0 ? 'Previous command' : 'Next command'}
              title={direction < 0 ? 'Previous command' : 'Next command'}
              onClick={() => jump(findNext(file.commands, selected, direction))}
            >
              {direction < 0 ? '↑' : '↓'}
            </button>
          ))}
      </div>
      {file.commands.length > 0 && (
        <fieldset className="legend" aria-label="This file's commands by mark. Each button goes to the next">
          {MARKS.map((mark) => {
            const same = file.commands.filter((command) => command.mark === mark);
            return (
              same.length > 0 && (
                <button key={mark} type="button" onClick={() => jump(findNext(same, selected, 1))}>
                  <span className={LOOKS[mark].tone} aria-hidden="true">
                    {LOOKS[mark].glyph}
                  </span>{' '}
                  <span className={LOOKS[mark].tone}>{MARK_WORDS[mark]}</span> <b>{file.counts[mark]}</b>
                </button>
              )
            );
          })}
        </fieldset>
      )}
      <Notices texts={file.note ? [file.note] : []} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section ref={pane} className="text" aria-label={`The text of ${name}`} tabIndex={0} onKeyDown={onKeyDown}>
        {blocks.map((block) => (
          <div
            key={block[0].line}
            className={Math.abs(blockOf(block[0].line) - blockOf(selected ?? 0)) > 1 ? 'far' : undefined}
          >
            {block.map((row) => (
              <Line
                key={row.line}
                row={row}
                selected={selected !== undefined && (row.line === selected || row.owner?.line === selected)}
                stop={row.line === stop}
                onSelect={onSelect}
              />
            ))}
          </div>
        ))}
      </section>
    </div>
  );
}

const Line = memo(function Line(props: { row: Row; selected: boolean; stop: boolean; onSelect: Select }): ReactNode {
  const { row, selected, stop, onSelect } = props;
  const { line, text, commands, owner } = row;
  if (!owner)
    return (
      <div data-line={line} className={selected ? 'selected' : undefined}>
        <span className="gutter">{line}</span>
        <code>{harmless(text)}</code>
      </div>
    );
  const words = nameMarks(commands);
  return (
    // biome-ignore lint/a11y: the row only widens the target of the gutter's button, whose click it receives
    <div
      data-line={line}
      className={`${LOOKS[owner.mark].tone} ordered${selected ? ' selected' : ''}`}
      onClick={() => onSelect(owner.line, 'pointed')}
    >
      {words ? (
        <button
          type="button"
          className="gutter"
          tabIndex={stop ? 0 : -1}
          aria-label={`Line ${line}: ${words}`}
          aria-current={selected}
        >
          <b>{LOOKS[owner.mark].glyph}</b>
          {line}
        </button>
      ) : (
        <span className="gutter">{line}</span>
      )}
      <code>
        {words && <span className="word">{words}</span>}
        <Emphasised row={row} />
        {numbered(commands).map(([at, command]) => (
          <RanAs key={at} command={command} />
        ))}
      </code>
    </div>
  );
});

/** Commands stand out from the prose around them. */
function Emphasised({ row }: { row: Row }): ReactNode {
  return numbered(splitRow(row)).map(([at, { text, command }]) =>
    command ? <b key={at}>{harmless(text)}</b> : harmless(text),
  );
}
