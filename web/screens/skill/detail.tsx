import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import type { LineFinding, SkillLine } from '../../../src/arena/results/findings.ts';
import { formatPlace, nameCards } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import type { AgentAtLine, CommandDetail, InstructionRow, LineView } from '../../../src/reports/views/skill/types.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Simulated } from '../../parts/badge.tsx';
import { Command, Output } from '../../parts/code.tsx';
import { PlayAgain } from '../../parts/play-again.tsx';
import { Suggested } from '../../parts/suggestion.tsx';
import { Words } from '../../parts/words.tsx';
import { ConfirmOffer } from '../evidence/confirm.tsx';
import { Lost } from '../evidence/damage.tsx';
import { Marked, RanAs } from './marks.tsx';
import type { Places } from './place.ts';

interface Props {
  view: LineView;
  instruction: InstructionRow;
  hrefOf: Places['hrefOf'];
}

/** What one line did. */
export function Detail({ view, instruction, hrefOf }: Props): ReactNode {
  const { skill, commands, agents } = view;
  const lost = commands[0]?.findings.find(({ status }) => status === 'fail')?.trial;
  const linkTo = ({ file, line }: SkillLine): ReactNode => (
    <Link href={hrefOf({ skill, file, line })}>{harmless(formatPlace({ file, line }))}</Link>
  );
  return (
    <>
      {commands.length === 0 && <p className="dim">No command was found at {harmless(formatPlace(view))}.</p>}
      {commands.length > 1 && <p className="dim">This line has {commands.length} commands. Each is told below.</p>}
      {numbered(commands).map(([at, command]) => (
        <article key={`${skill} ${formatPlace(view)} ${at}`}>
          <Told command={command} linkTo={linkTo}>
            <PlayAgain match={view.match} skill={instruction} command={command} />
          </Told>
        </article>
      ))}
      {commands.length > 0 && <Agents agents={agents} lost={lost} />}
    </>
  );
}

function Told({
  command,
  linkTo,
  children,
}: {
  command: CommandDetail;
  linkTo(line: SkillLine): ReactNode;
  children: ReactNode;
}): ReactNode {
  const { mark, text, why, hook, standIns = [], waived, effects, run, rewrite, calledFrom, leadsTo, wanted } = command;
  const [first, ...others] = command.findings.filter(({ status }) => status !== 'untested');
  const isOpen = mark === 'untested' || mark === 'guessed';
  // The text beside it has the whole command, which would push the reason out of sight.
  const start = /^.{0,100}/u.exec(text)?.[0];
  const mended = command.findings.find((finding) => finding.rewrite) ?? first;
  return (
    <>
      <h3 className="row">
        <Marked mark={mark} boxed />
        {harmless(formatPlace(command))}
        {hook && <span className="tag">{harmless(hook)} hook</span>}
        {waived && <span className="tag">waived</span>}
      </h3>
      <Command text={start === text ? text : `${start} …`} />
      <RanAs command={command} />
      <p>
        <Words text={why} />
      </p>
      {first && <Finding finding={first} said={why} />}
      {numbered(wanted?.next ?? []).map(([at, next]) => (
        <p key={at} className="dim">
          <Words text={next} />
        </p>
      ))}
      {isOpen && children}
      {numbered(leadsTo).map(([at, target]) => (
        <p key={at}>A change was made at {linkTo(target)}.</p>
      ))}
      {numbered(calledFrom).map(([at, caller]) => (
        <p key={at}>Called from {linkTo(caller)}.</p>
      ))}
      {rewrite && mended && (
        <div>
          <h4>Rewrite</h4>
          <Suggested finding={mended} rewrite={rewrite} />
        </div>
      )}
      {!rewrite && first?.guard && (
        <div>
          <h4>A rule that would prevent it</h4>
          <Words text={first.guard} />
        </div>
      )}
      {others.length > 0 && <MoreFindings findings={others} />}
      {effects.length > 0 && (
        <div>
          <h4>Effects</h4>
          <p>{harmless(effects.join('; '))}</p>
        </div>
      )}
      {run && (
        <div>
          <h4>Output</h4>
          {run.filled && run.filled !== command.ranAs && <p className="dim">Ran as: {harmless(run.filled)}</p>}
          <Output text={run.output} />
          <p className="dim">
            {!run.output.trim() && 'It printed nothing. '}
            {run.exitCode !== undefined && `Exit code ${run.exitCode}. `}
            {standIns.length > 0 && `Simulated: ${harmless(standIns.join(', '))}. `}
            <Link href={evidenceOf(run.trial, run.step)}>Go to that step</Link> on {harmless(run.card)}.
          </p>
        </div>
      )}
      {!isOpen && children}
    </>
  );
}

/** Each reads its trial, so none is drawn until it is asked for. */
function MoreFindings({ findings }: { findings: readonly LineFinding[] }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{counted(findings.length, 'more finding')} at this line</summary>
      {open && numbered(findings).map(([at, finding]) => <Finding key={at} finding={finding} said="" />)}
    </details>
  );
}

/** `said` is on the screen already. */
function Finding({ finding, said }: { finding: LineFinding; said: string }): ReactNode {
  const { message, also = [], check, cards, trial, waived } = finding;
  const hit = useView('trial', trial).data?.hits.find(
    (each) => each.check === check && message.startsWith(each.message),
  );
  const news = [message, ...also, ...(waived ? [`Waived: ${waived}`] : [])].filter((text) => !said.includes(text));
  return (
    <div className="found">
      {news.length > 0 && (
        <p>
          <Words text={news.join(' ')} />
        </p>
      )}
      <Lost finding={finding} hit={hit} />
      <p className="dim">
        <code>{check}</code> on <Link href={evidenceOf(trial)}>{harmless(nameCards(cards))}</Link>
      </p>
    </div>
  );
}

/** `lost` is a trial that the line lost. */
function Agents({ agents, lost }: { agents: readonly AgentAtLine[]; lost: string | undefined }): ReactNode {
  return (
    <div>
      <h4>Real agents</h4>
      {numbered(agents).map(([at, { subject, simulated, summary, trials }]) => (
        <details key={at}>
          <summary>
            <strong>{harmless(subject)}</strong> <Simulated when={simulated} /> {harmless(summary)}
          </summary>
          <ol>
            {trials.map(({ trial, words }) => (
              <li key={trial}>
                <Link href={evidenceOf(trial)}>{harmless(words)}</Link>
              </li>
            ))}
          </ol>
        </details>
      ))}
      {agents.length === 0 && <p className="dim">None was watched at this line.</p>}
      {lost && <Offer id={lost} />}
    </div>
  );
}

function Offer({ id }: { id: string }): ReactNode {
  const { data } = useView('trial', id);
  return data && <ConfirmOffer key={id} trial={data} />;
}
