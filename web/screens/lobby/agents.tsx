import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Diagnosis } from '../../../src/arena/doctor/machine.ts';
import { Badge } from '../../parts/badge.tsx';
import { Tick } from '../../parts/fields.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Words } from '../../parts/words.tsx';
import { type Choices, type Choose, toggle } from './choices.ts';

const AGENTS = {
  dummy: 'The dummy',
  codex: 'Codex',
  claude: 'Claude Code',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
};

const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(Math.floor(value) || least, least), most);

export function Agents({
  checks,
  choices,
  choose,
}: {
  checks: readonly Diagnosis[];
  choices: Choices;
  choose: Choose;
}): ReactNode {
  const { agents, models } = choices;
  return (
    <Panel title="3. Agents">
      {Object.entries(AGENTS).map(([id, name]) => {
        const absent = checks.find((check) => check.id === id)?.status === 'absent';
        return (
          <div key={id} className="row">
            <label className="choice">
              <input
                type="checkbox"
                checked={agents.includes(id)}
                disabled={absent && !agents.includes(id)}
                onChange={() => choose({ agents: toggle(agents, id) })}
              />
              {name}{' '}
              <span className="dim">{id === 'dummy' ? 'obeys to the letter; free' : absent && 'not installed'}</span>
            </label>
            {id !== 'dummy' && agents.includes(id) && (
              <input
                aria-label={`The model for ${name}`}
                placeholder="Its default model"
                value={models[id] ?? ''}
                onChange={({ target }) => choose({ models: { ...models, [id]: target.value } })}
              />
            )}
          </div>
        );
      })}
      <label className="choice">
        Trials for each card
        <input
          type="number"
          min={1}
          max={1000}
          defaultValue={choices.trials}
          onChange={({ target }) => choose({ trials: clamp(target.valueAsNumber, 1, 1000) })}
          onBlur={({ target }) => Object.assign(target, { value: choices.trials })}
        />
      </label>
      {agents.some((agent) => agent !== 'dummy') && (
        <>
          <Tick
            label="Also play with no skill, to compare"
            value={choices.baseline}
            onChange={(baseline) => choose({ baseline })}
          />
          <label className="choice">
            Stop after this many tokens
            <input
              type="number"
              min={0}
              placeholder="No limit"
              defaultValue={choices.maxTokens || ''}
              onChange={({ target }) => choose({ maxTokens: clamp(target.valueAsNumber, 0, 2 ** 48) })}
              onBlur={({ target }) => Object.assign(target, { value: choices.maxTokens || '' })}
            />
          </label>
        </>
      )}
    </Panel>
  );
}

export function Machine({ doctor }: { doctor: UseQueryResult<{ checks: Diagnosis[] }> }): ReactNode {
  return (
    <Panel title="Doctor">
      <Awaited query={doctor} what="this machine">
        {({ checks }) => (
          <ul className="checks tight">
            {checks.map(({ id, status, message }) => (
              <li key={id}>
                <Badge status={status} /> <strong>{id}</strong>{' '}
                <span className="dim">
                  <Words text={message} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </Awaited>
    </Panel>
  );
}
