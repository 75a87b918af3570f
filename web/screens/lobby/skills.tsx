import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { InspectedInstruction } from '../../../src/arena/inspect.ts';
import { counted } from '../../../src/arena/judge/check.ts';
import type { Contract } from '../../../src/arena/repair/advice/contract.ts';
import { describeUntested } from '../../../src/arena/results/untested.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { describeRefusal } from '../../../src/reports/notes.ts';
import type { LobbyInspection } from '../../../src/reports/views/lobby.ts';
import { listTerms } from '../../../src/reports/wording.ts';
import { type FileKind, nameKind } from '../../../src/skills/kinds/kind.ts';
import { nameWithKind } from '../../../src/skills/kinds/wording.ts';
import { api, useAction } from '../../lib/api.ts';
import { numbered, short } from '../../lib/format.ts';
import { Advice } from '../../parts/advice.tsx';
import { Problem } from '../../parts/states.tsx';
import { Notices, Terms, Words } from '../../parts/words.tsx';
import type { Choices, Choose } from './choices.ts';
import { Chooser, labelAll } from './chooser.tsx';
import { Values } from './values.tsx';

const SHORT_COMMANDS = 8;
const MAX_DESCRIPTION = 400;
const MAX_UNFOLDED = 2;
const MAX_REFUSALS = 10;

const ABOUT: Record<FileKind, string> = {
  project: 'An agent reads it in every session. Most of its commands are there to be looked up.',
  command: 'A user invokes it by name.',
  subagent: 'An agent hands it a task.',
  rule: 'An agent reads it always, or for the files that it names.',
  hook: 'Its hooks run at their events, with no model to read them first.',
};

export function Skills({
  inspection,
  chosen,
  choices,
  choose,
}: {
  inspection: LobbyInspection;
  chosen: string[];
  choices: Choices;
  choose: Choose;
}): ReactNode {
  const { instructions: all, refused, untested, notices } = inspection;
  const id = useId();
  const [looked, setLooked] = useState<string>();
  const labels = labelAll(all);
  const played = all.filter(({ path }) => chosen.includes(path));
  const shown = played.find(({ path }) => path === looked) ?? played[0];
  const unplayed = describeUntested(untested, inspection.source);
  const unlisted = refused.length - MAX_REFUSALS;
  return (
    <>
      {(all.length > 1 || played.length < all.length) && (
        <Chooser
          all={all}
          chosen={chosen}
          onChange={(skills, ticked) => {
            setLooked(ticked ?? looked);
            choose({ skills });
          }}
        />
      )}
      <Notices texts={refused.slice(0, MAX_REFUSALS).map(describeRefusal)} />
      <Notices texts={unlisted > 0 ? [`Not read: ${unlisted} more, which \`crashtest inspect\` lists.`] : []} />
      <Notices texts={notices} />
      {unplayed.length > MAX_UNFOLDED ? (
        <details>
          <summary className="wary">
            Found and not tested: {counted(untested.length, 'thing')} that no trial plays
          </summary>
          <div className="stack">
            <Notices texts={unplayed} />
          </div>
        </details>
      ) : (
        <Notices texts={unplayed} />
      )}
      {played.length > 1 && (
        <div className="field looked">
          <label htmlFor={id}>Look at one of the {played.length} that will be played</label>
          <select id={id} value={shown?.path} onChange={({ target }) => setLooked(target.value)}>
            {played.map(({ path, kind }) => (
              <option key={path} value={path}>
                {nameWithKind(labels.get(path) ?? '', kind)}
              </option>
            ))}
          </select>
        </div>
      )}
      {shown && (
        <>
          <Skill
            key={`${shown.path} ${shown.hash}`}
            source={choices.source}
            skill={shown}
            chooseCards={(cards) => choose({ cards })}
          />
          <Values skill={shown} choices={choices} choose={choose} />
        </>
      )}
    </>
  );
}

function Skill({
  source,
  skill,
  chooseCards,
}: {
  source: string;
  skill: InspectedInstruction;
  chooseCards(cards: string[]): void;
}): ReactNode {
  const client = useQueryClient();
  const [whole, setWhole] = useState(false);
  const ask = useAction(
    () => api<Contract>('contracts', { source, skill: skill.path }),
    () => client.invalidateQueries({ queryKey: ['inspection'] }),
  );
  const contract = skill.contract ?? ask.data;
  const warnings = skill.warnings
    .slice(0, 20)
    .map(({ line, message }) => `Warning${line ? `, line ${line}` : ''}: ${message}`);
  return (
    <div className="skill">
      <h3>
        {harmless(skill.name)}{' '}
        <span className="dim">
          {nameKind(skill.kind)} · {counted(skill.files.length, 'file')} · snapshot {short(skill.hash)}
        </span>
      </h3>
      <p>
        <Words
          text={
            skill.description.length > MAX_DESCRIPTION
              ? `${skill.description.slice(0, MAX_DESCRIPTION)}…`
              : skill.description
          }
        />
      </p>
      {skill.kind !== 'skill' && <p className="dim">{ABOUT[skill.kind]}</p>}
      <Notices texts={warnings} />
      {skill.commands.length === 0 ? (
        <p className="dim">
          It has no commands, so the dummy has nothing to run. A real agent can still be tested with it.
        </p>
      ) : (
        <ol className="orders" aria-label={`The commands of ${skill.name}`}>
          {numbered(skill.commands.slice(0, whole ? undefined : SHORT_COMMANDS)).map(([at, command]) => (
            <li key={at}>
              <span>
                <span className="place">
                  {harmless(command.file)}:{command.line}
                </span>{' '}
                <span className={command.class === 'instructed' ? undefined : 'dim'}>{command.class}</span>
              </span>
              <span>
                <code>{harmless(command.text)}</code>
                {(command.class !== 'instructed' || command.hook || command.overridden) && (
                  <span className="dim">{harmless(command.reason)}</span>
                )}
              </span>
            </li>
          ))}
        </ol>
      )}
      <div className="row">
        {!whole && skill.commands.length > SHORT_COMMANDS && (
          <button type="button" onClick={() => setWhole(true)}>
            Show all {skill.commands.length} commands
          </button>
        )}
        {!contract && (
          <button type="button" disabled={ask.isPending} onClick={() => ask.mutate()}>
            {ask.isPending ? 'Asking a model…' : 'Ask a model for its contract (billed)'}
          </button>
        )}
      </div>
      <Problem title="There is no contract" error={ask.error} />
      {contract && <ContractPanel contract={contract} chooseCards={chooseCards} />}
    </div>
  );
}

function ContractPanel({
  contract,
  chooseCards,
}: {
  contract: Contract;
  chooseCards(cards: string[]): void;
}): ReactNode {
  return (
    <Advice title="Contract" author={contract.author}>
      <dl>
        <Terms of={listTerms(contract, 'Cards to try')} />
      </dl>
      {contract.suggestedCards.length > 0 && (
        <button type="button" onClick={() => chooseCards(contract.suggestedCards.map(({ card }) => card))}>
          Choose these cards
        </button>
      )}
    </Advice>
  );
}
