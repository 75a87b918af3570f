import { type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';
import type { MatchView, TrialRow } from '../../../src/reports/views/match.ts';
import type { InstructionRow, LineView, SkillsView, SkillView } from '../../../src/reports/views/skill/types.ts';
import { useView } from '../../lib/source.ts';
import { Awaited } from '../../parts/states.tsx';
import { Notices } from '../../parts/words.tsx';
import { sortWorstFirst } from '../match/roster.tsx';
import { Detail } from './detail.tsx';
import { EffectsLine } from './effects-line.tsx';
import { Featured } from './featured.tsx';
import { Listing, type Select } from './listing.tsx';
import { Files, Overview } from './overview.tsx';
import { usePlaces } from './place.ts';
import { findWorst } from './rows.ts';
import { Unplaced } from './unplaced.tsx';
import { useLast } from './use-last.ts';

/** A match's instructions, line by line. `worst` is the first of them. */
export function SkillPage({
  match,
  skills,
  worst,
}: {
  match: MatchView;
  skills: SkillsView;
  worst: InstructionRow;
}): ReactNode {
  const { asked, hrefOf, go } = usePlaces();
  const named = skills.instructions.find(({ index }) => index === asked.skill);
  const row = named ?? worst;
  const isStray = asked.skill !== undefined && !named;
  const wanted = isStray ? {} : asked;
  const sample = wanted.file === undefined && wanted.line === undefined ? row.worst[0] : undefined;
  const query = useView('skill', match.id, { skill: row.index, file: wanted.file ?? sample?.file });
  const skill = useLast(query);
  // While the next file is read, the last one keeps its line. 0 stands for none.
  const chosen = query.data && (wanted.line ?? sample?.line ?? findWorst(query.data.file.commands)?.line ?? 0);
  const line = useLast({ data: chosen, error: query.error }) || undefined;
  const [index, file] = [skill?.index, skill?.file.path];
  const detail = useRef<HTMLDivElement>(null);
  const select = useCallback<Select>(
    (to, how) => {
      go({ skill: index, file, line: to }, { replace: how === 'passing' });
      // On a narrow screen the detail lies below the text.
      if (how === 'pointed') detail.current?.scrollIntoView({ block: 'nearest' });
    },
    [go, index, file],
  );
  const trials = sortWorstFirst(match.trials.filter(({ skillPath }) => skillPath === row.path));
  // Until a line is chosen, a running match shows the fight that is on.
  const live = asked.skill === undefined ? match.trials.find(({ state }) => state === 'running') : undefined;
  // The heading names what could not be read.
  const news = skills.notes.filter((note) => !match.refused.some(({ message }) => note.includes(message)));
  const notes = [...(isStray ? [STRAY] : []), ...news, ...row.notes];
  const place = skill && line !== undefined ? { skill, line } : undefined;
  return (
    <div className="skill-page">
      <div className="beside">
        <Overview instructions={skills.instructions} open={{ skill: row.index, file, line }} hrefOf={hrefOf} />
        {skill && <Files skill={skill} hrefOf={hrefOf} />}
      </div>
      <div className="above">
        <Notices texts={notes.length > 0 ? [notes.join(' ')] : []} />
        <EffectsLine row={row} named={skills.instructions.length > 1} running={match.state === 'running'} />
      </div>
      {skill ? (
        <Listing key={`${index} ${file}`} file={skill.file} selected={line} onSelect={select} />
      ) : (
        <div className="listing">
          <Awaited query={query} what="the text">
            {() => null}
          </Awaited>
        </div>
      )}
      <div className="told">
        <div ref={detail} className="told-top" />
        {place ? (
          <Selected {...place} match={match} trials={trials} live={live} />
        ) : (
          !query.isLoading && <Fight id={(live ?? trials[0])?.id} />
        )}
        <Unplaced findings={row.unplaced} />
      </div>
    </div>
  );
}

const STRAY = 'The address names an instruction that this match lacks, so its worst is shown.';

interface SelectedProps {
  match: MatchView;
  skill: SkillView;
  line: number;
  /** The instruction's, worst first. */
  trials: readonly TrialRow[];
  live: TrialRow | undefined;
}

function Selected({ match, skill, line, trials, live }: SelectedProps): ReactNode {
  const { hrefOf } = usePlaces();
  const query = useView('line', match.id, { skill: skill.index, file: skill.file.path, line });
  const view = useLast(query);
  const section = useRef<HTMLElement>(null);
  // Each line's detail is read from its top.
  useLayoutEffect(() => {
    const pane = section.current?.parentElement;
    if (pane) pane.scrollTop = Math.min(pane.scrollTop, section.current?.offsetTop ?? 0);
  }, [view?.skill, view?.file, view?.line]);
  return (
    <>
      {(view || query.error) && <Fight id={live?.id ?? (view && findTrial(view)) ?? trials[0]?.id} />}
      <section ref={section} className="line-detail" aria-label="The selected line" aria-busy={query.isLoading}>
        {view ? (
          <Detail view={view} instruction={skill} hrefOf={hrefOf} />
        ) : (
          <Awaited query={query} what="the line">
            {() => null}
          </Awaited>
        )}
      </section>
    </>
  );
}

function findTrial({ commands: [worst], agents }: LineView): string | undefined {
  return worst?.run?.trial ?? worst?.findings[0]?.trial ?? agents[0]?.trials[0]?.trial;
}

function Fight({ id }: { id: string | undefined }): ReactNode {
  return id && <Featured id={id} />;
}
