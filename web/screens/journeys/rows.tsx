import type { ReactNode } from 'react';
import { ROLES } from '../../../src/journeys/plan/roles.ts';
import { numbered } from '../../lib/format.ts';
import { Choice, Field, Tick } from '../../parts/fields.tsx';
import { ACTION_FIELDS, EXPECTATION_FIELDS, FLAGS, type Row } from './plan-form.ts';

const KINDS = {
  action: { fields: ACTION_FIELDS as Record<string, string[]>, label: 'do', first: 'click' },
  condition: { fields: EXPECTATION_FIELDS, label: 'look for', first: 'text' },
};

const HINTS: Row = { path: '10,20 30,40', key: 'Enter', url: '/basket', nth: '1', name: 'any' };

/** A list of actions or of conditions, with the boxes that each one needs. */
export function Rows(props: {
  title: string;
  of: keyof typeof KINDS;
  rows: Row[];
  onChange(rows: Row[]): void;
}): ReactNode {
  const { title, of, rows, onChange } = props;
  const { fields, label, first } = KINDS[of];
  return (
    <fieldset>
      <legend>{title}</legend>
      {numbered(rows).map(([at, row]) => {
        const set = (name: string) => (value: string) => onChange(rows.with(at, { ...row, [name]: value }));
        const box = (name: string): ReactNode => {
          const shared = { label: name, value: row[name] ?? '', onChange: set(name) };
          if (name === 'absent') {
            return (
              <Tick
                key={name}
                label={name}
                value={row.absent === 'true'}
                onChange={(on) => set(name)(on ? 'true' : '')}
              />
            );
          }
          // These go with a role, and most rows have none.
          if (/^within (name|text)$/.test(name) && !row['within role'] && !row[name]) return null;
          if (name.endsWith('role')) return <Choice key={name} {...shared} options={['', ...ROLES]} />;
          if (FLAGS.includes(name)) return <Choice key={name} {...shared} options={['', 'true', 'false']} />;
          const hint = of === 'condition' && name === 'value' ? 'any, or "" for none' : HINTS[name];
          return <Field key={name} {...shared} placeholder={hint} />;
        };
        const choose = (kind: string): void => onChange(rows.with(at, { role: 'button', ...row, do: kind }));
        return (
          <fieldset key={at} className="row boxes" aria-label={`${title} ${at + 1}`}>
            <Choice label={label} value={row.do ?? first} options={Object.keys(fields)} onChange={choose} />
            {fields[row.do ?? first]?.map(box)}
            <button type="button" className="link" onClick={() => onChange(rows.toSpliced(at, 1))}>
              Remove
            </button>
          </fieldset>
        );
      })}
      <p>
        <button type="button" className="link" onClick={() => onChange([...rows, { do: first, role: 'button' }])}>
          Add {of === 'action' ? 'an action' : 'a condition'}
        </button>
      </p>
    </fieldset>
  );
}
