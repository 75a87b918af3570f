import { type ReactNode, useId, useState } from 'react';
import { useLocation } from 'wouter';
import { harmless } from '../../src/reports/harmless.ts';
import { type Given, listGivenFlags, writePlayAgain, writeProjectLines } from '../../src/reports/views/given.ts';
import type { MatchView } from '../../src/reports/views/match.ts';
import type { CommandDetail, InstructionRow, Wanted } from '../../src/reports/views/skill/types.ts';
import type { CommandClass } from '../../src/skills/commands/command.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { api, useAction, withQuery } from '../lib/api.ts';
import { useSource, useView } from '../lib/source.ts';
import { Command } from './code.tsx';
import { Field, Form } from './fields.tsx';
import { Awaited, Problem } from './states.tsx';

interface Props {
  match: string;
  skill: Pick<InstructionRow, 'name' | 'kind' | 'path'>;
  command: CommandDetail;
}

const MEANINGS: Record<CommandClass, string> = {
  instructed: 'an order',
  conditional: 'damage only warns',
  forbidden: 'never run',
  'not-runnable': 'no shell command',
};

/** A command's first line picks it out, and a long one is cut short in the view. */
const startOf = (text: string): string => /^.{1,200}(?=\s|$)/.exec(text.trim())?.[0].trim() ?? text;

/** Takes values or a class for a line. It plays the match again with them, or else gives the command that would. */
export function PlayAgain({ match, skill, command }: Props): ReactNode {
  const query = useView('match', match);
  const { wanted, file, line, text } = command;
  if (!wanted || (wanted.values.length + wanted.classes.length === 0 && !wanted.args)) return null;
  return (
    <Awaited query={query} what="the match">
      {(view) => (
        <Giving key={JSON.stringify([match, skill.path, file, line, text])} {...{ view, skill, command, wanted }} />
      )}
    </Awaited>
  );
}

function Giving(props: Omit<Props, 'match'> & { view: MatchView; wanted: Wanted }): ReactNode {
  const { view, skill, command, wanted } = props;
  const [, navigate] = useLocation();
  const id = useId();
  const [values, setValues] = useState(new Map<string, string>());
  const [args, setArgs] = useState('');
  const [chosen, setChosen] = useState<CommandClass | ''>('');
  const { file, line, text } = command;
  const given: Given = {
    values: Object.fromEntries([...values].filter(([, value]) => value !== '')),
    args: args || undefined,
    classes: chosen ? [{ file, line, command: startOf(text), class: chosen }] : [],
  };
  const play = useAction(
    () => api<{ id: string }>(`matches/${view.id}/again`, { skill: skill.path, ...given }),
    (match) => navigate(withQuery(`/matches/${match.id}`, { file, line })),
  );
  const canPlay = useSource().live && !view.imported;
  const [flags, lines] = [quoteAll(listGivenFlags(given)), writeProjectLines(skill, given)];
  const isEmpty = flags === '' && lines === '';
  const trial =
    command.run?.trial ?? view.trials.find(({ arm, skillPath }) => arm === 'skill' && skillPath === skill.path)?.id;
  // Until something is typed, the command shows where it would go.
  const blank = {
    values: Object.fromEntries(wanted.values.map((name) => [name, 'VALUE'])),
    args: wanted.args ? 'TEXT' : undefined,
    classes: [],
  };
  return (
    <Form onSubmit={() => canPlay && !isEmpty && play.mutate()}>
      <div className="row">
        {wanted.values.map((name) => (
          <Field
            key={name}
            label={`A value for ${harmless(name)}`}
            value={values.get(name)}
            onChange={(value) => setValues(new Map(values).set(name, value))}
          />
        ))}
        {wanted.args && <Field label="Its arguments" value={args} onChange={setArgs} />}
        {wanted.classes.length > 0 && (
          <div className="field">
            <label htmlFor={id}>Its class</label>
            <select id={id} value={chosen} onChange={({ target }) => setChosen(target.value as CommandClass)}>
              <option value="">As it is{command.class && `: ${command.class}`}</option>
              {wanted.classes.map((each) => (
                <option key={each} value={each}>
                  {each}: {MEANINGS[each]}
                </option>
              ))}
            </select>
          </div>
        )}
      </div>
      {canPlay && (
        <div className="row">
          <button type="submit" className="primary" disabled={isEmpty || play.isPending}>
            {play.isPending ? 'Starting…' : 'Play again'}
          </button>
          <span className="dim">The dummy plays the stored snapshot on the same cards, for free.</span>
        </div>
      )}
      <Problem title="It was not played again" error={play.error} />
      {!canPlay && trial && <ByCommand trial={trial} given={isEmpty ? blank : given} />}
      {canPlay && flags && <Kept text={flags}>To keep it, add this to the command:</Kept>}
      {lines && (
        <Kept text={lines}>
          {chosen ? 'Keep the class' : canPlay ? 'Or keep the value' : 'Keep the value'} in <code>crashtest.yaml</code>
          {chosen && !canPlay && ', before you run that'}:
        </Kept>
      )}
    </Form>
  );
}

function Kept({ text, children }: { text: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <p className="dim">{children}</p>
      <pre className="command">{harmless(text)}</pre>
    </div>
  );
}

function ByCommand({ trial, given }: { trial: string; given: Given }): ReactNode {
  const { data } = useView('trial', trial);
  const command = data && writePlayAgain(data.reproduce, given);
  return (
    command && (
      <div>
        <p className="dim">
          Nothing from a report or bundle is run here. Where you have its source, this plays it on{' '}
          {harmless(data.cardName)}:
        </p>
        <Command text={command} />
      </div>
    )
  );
}
