import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { formatPlace } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import type { InstructionRow, SkillQuery, SkillView } from '../../../src/reports/views/skill/types.ts';
import { numbered } from '../../lib/format.ts';
import { Marked, Tally } from './marks.tsx';
import type { Places } from './place.ts';
import { FindingBadge } from './unplaced.tsx';

const PAGE = 40;
const FEW = 5;

interface Props {
  instructions: readonly InstructionRow[];
  open: SkillQuery;
  hrefOf: Places['hrefOf'];
}

/** Every instruction, worst first, each with the lines that stand for its marks. */
export function Overview({ instructions, open, hrefOf }: Props): ReactNode {
  const [wanted, setWanted] = useState('');
  const [most, setMost] = useState(PAGE);
  const list = useRef<HTMLUListElement>(null);
  const found = instructions.filter(({ name, kind, path }) =>
    `${kind} ${name} ${path}`.toLowerCase().includes(wanted.trim().toLowerCase()),
  );
  const shown = found.slice(0, Math.max(most, found.findIndex(({ index }) => index === open.skill) + 1));

  // A link may name an instruction far down the list.
  useLayoutEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>('.open')];
    if (box && item && item.offsetTop > box.clientHeight / 2) box.scrollTop = item.offsetTop;
  }, []);

  return (
    <nav className="overview" aria-label="Overview">
      <h2>Worst first</h2>
      {instructions.length > FEW && (
        <input
          type="search"
          aria-label="Find an instruction"
          placeholder={`Find one of ${instructions.length}`}
          value={wanted}
          onChange={({ target }) => setWanted(target.value)}
        />
      )}
      <ul ref={list}>
        {shown.map((row) => (
          <Instruction key={row.index} row={row} among={instructions.length} open={open} hrefOf={hrefOf} />
        ))}
        {found.length === 0 && <li className="dim">None has that in its name or path.</li>}
        {found.length > shown.length && (
          <li>
            <button type="button" className="link" onClick={() => setMost(shown.length + PAGE)}>
              Show more ({found.length - shown.length} left)
            </button>
          </li>
        )}
      </ul>
    </nav>
  );
}

function Instruction({
  row,
  among,
  open,
  hrefOf,
}: Omit<Props, 'instructions'> & { row: InstructionRow; among: number }): ReactNode {
  const { index: skill, name, kind, path, counts, worst, unplaced } = row;
  const isOpen = skill === open.skill;
  // The more instructions there are, the fewer lines each gets.
  const lines = worst.filter(({ mark }, at) => {
    if (among === 1) return true;
    if (among <= FEW || isOpen) return mark !== worst[at - 1]?.mark;
    return at === 0 && (mark === 'damage' || mark === 'warned');
  });
  return (
    <li className={isOpen ? 'open' : undefined}>
      <Link href={hrefOf({ skill })} className="entry" title={harmless(path)}>
        <strong>{harmless(name)}</strong> <span className="dim">{kind}</span>
        {row.mark ? <Tally counts={counts} /> : <span className="tally dim">no marks</span>}
      </Link>
      {unplaced[0] && (
        <p>
          <FindingBadge status={unplaced[0].status} /> <span className="dim">at no line</span>
        </p>
      )}
      {numbered(lines).map(([at, { file, line, mark, text }]) => (
        <Link
          key={at}
          href={hrefOf({ skill, file, line })}
          className="sample"
          title={harmless(`${formatPlace({ file, line })} ${text}`)}
          aria-current={isOpen && file === open.file && line === open.line}
        >
          <Marked mark={mark} />
          <span className="dim">
            <bdi>{harmless(formatPlace({ file, line }))}</bdi>
          </span>
          <code>{harmless(text)}</code>
        </Link>
      ))}
    </li>
  );
}

/** The instruction's own file, and the pages and scripts that come with it. */
export function Files({ skill, hrefOf }: { skill: SkillView; hrefOf: Places['hrefOf'] }): ReactNode {
  if (skill.files.length < 2) return null;
  return (
    <nav className="files" aria-label="Files and scripts">
      <h2>Files</h2>
      <ul>
        {skill.files.map(({ path, counts, beside }) => (
          <li key={path}>
            <Link
              href={hrefOf({ skill: skill.index, file: path })}
              className="entry"
              aria-current={path === skill.file.path}
            >
              <span>
                {harmless(path)} {beside && <span className="dim">(beside it)</span>}
              </span>
              <Tally counts={counts} />
            </Link>
          </li>
        ))}
      </ul>
    </nav>
  );
}
