import { type ReactNode, useState } from 'react';
import { counted } from '../../../src/arena/judge/check.ts';
import type { LobbyInstruction } from '../../../src/reports/views/lobby.ts';
import { Field } from '../../parts/fields.tsx';
import type { Choices, Choose } from './choices.ts';

const MAX_FIELDS = 12;

/** `--args` and `--set`. A value holds for all that is played, so it stays in sight beside any instruction. */
export function Values({
  skill,
  choices,
  choose,
}: {
  skill: LobbyInstruction;
  choices: Choices;
  choose: Choose;
}): ReactNode {
  const { args, otherValues } = choices;
  const values = new Map(choices.values);
  const given = choices.values.filter(([, value]) => value !== '').length + Number(args !== '');
  const hasGiven = given > 0 || otherValues.trim() !== '';
  const [startsOpen] = useState(hasGiven);
  const takes = [skill.takesArguments && 'arguments', skill.blanks.length > 0 && counted(skill.blanks.length, 'value')]
    .filter(Boolean)
    .join(' and ');
  return (
    <details className="values" open={startsOpen}>
      <summary>
        Arguments and values{takes && `: it takes ${takes}`} {hasGiven && <strong>(given)</strong>}
      </summary>
      <div className="stack">
        <p className="dim">The dummy guesses what you leave empty, where it can. These hold for all that you chose.</p>
        <div className="row">
          <Field label="Arguments" value={args} onChange={(text) => choose({ args: text })} />
          {[...new Set([...skill.blanks.slice(0, MAX_FIELDS), ...values.keys()])].map((name) => (
            <Field
              key={name}
              label={`A value for ${name}`}
              value={values.get(name)}
              onChange={(value) => choose({ values: [...values.set(name, value)] })}
            />
          ))}
        </div>
        <Field
          label="Other values, one NAME=VALUE to a line"
          rows={2}
          value={otherValues}
          onChange={(text) => choose({ otherValues: text })}
        />
      </div>
    </details>
  );
}
