import { isTargeted } from '../../../src/journeys/plan/describe.ts';
import type { Action, Expectation, Plan, Step } from '../../../src/journeys/plan/schema.ts';

/** An action or expectation as its boxes hold it, so that a number that is half typed stays as it is. */
export type Row = Record<string, string>;

const WITHIN = { 'within role': 'role', 'within name': 'name', 'within text': 'text' } as const;
const PLACE = Object.keys(WITHIN);
const TARGET = ['role', 'name', 'text', 'nth', ...PLACE];

export const ACTION_FIELDS: Record<Action['do'], string[]> = {
  ...{ click: TARGET, dblclick: TARGET, check: TARGET, uncheck: TARGET, hover: TARGET },
  ...{ fill: [...TARGET, 'value'], select: [...TARGET, 'value'], press: ['key'], goto: ['url'] },
  ...{ reload: [], wait: [] },
  ...{ 'click-at': ['x', 'y', 'on'], 'double-click-at': ['x', 'y', 'on'], move: ['x', 'y'] },
  ...{ scroll: ['x', 'y', 'right', 'down'], drag: ['path'], type: ['value'] },
};

export const FLAGS = ['checked', 'disabled', 'absent'];
const NUMBERS = ['nth', 'count', 'x', 'y', 'right', 'down'];

/** Each kind of expectation, and its fields. */
export const EXPECTATION_FIELDS: Record<string, string[]> = {
  text: ['text', 'count', ...PLACE, 'absent'],
  element: ['role', 'name', 'text', 'value', 'count', 'nth', ...PLACE, ...FLAGS],
  address: ['url', 'absent'],
};

export const STEP_CONDITIONS = { expect: 'Expect', blockedWhen: 'Blocked when', stopWhen: 'Stop when' } as const;

type Condition = keyof typeof STEP_CONDITIONS;

export type StepForm = Omit<Step, 'actions' | Condition> & Record<Condition, Row[]> & { actions: Row[] | undefined };

export type PlanForm = Omit<Plan, 'preconditions' | 'secrets' | 'stopWhen' | 'steps' | 'waitSeconds'> & {
  waitSeconds: string;
  preconditions: string;
  secrets: string;
  stopWhen: Row[];
  steps: StepForm[];
};

function toRow(item: Action | Expectation): Row {
  const row = Object.fromEntries(Object.entries(item).map(([name, value]) => [name, String(value)]));
  if ('within' in item) for (const [box, key] of Object.entries(WITHIN)) row[box] = item.within?.[key] ?? '';
  if (!('do' in item)) {
    // An empty box means "any value", so an empty value needs a spelling.
    return {
      ...row,
      ...(item.value === '' && { value: '""' }),
      do: item.role ? 'element' : item.url ? 'address' : 'text',
    };
  }
  if (isTargeted(item)) return { role: '', ...row, ...(item.name === '' && { name: '""' }) };
  return item.do === 'drag' ? { ...row, path: item.path.map(({ x, y }) => `${x},${y}`).join(' ') } : row;
}

function parseValue(name: string, text: string): unknown {
  if (FLAGS.includes(name)) return text === 'true';
  if (name !== 'path') return NUMBERS.includes(name) ? Number(text) : text;
  return (text.match(/\S+/g) ?? []).map((point) => point.split(',').map(Number)).map(([x, y]) => ({ x, y }));
}

function readFilled(row: Row, names: readonly string[] = []): Record<string, unknown> {
  const filled = names.filter((name) => row[name]);
  const own = filled.flatMap((name) => (name in WITHIN ? [] : [[name, parseValue(name, row[name] ?? '')]]));
  const within = Object.entries(WITHIN).flatMap(([box, key]) => (filled.includes(box) ? [[key, row[box]]] : []));
  return { ...Object.fromEntries(own), ...(within.length > 0 && { within: Object.fromEntries(within) }) };
}

function toAction(row: Row): object {
  const names = ACTION_FIELDS[row.do as Action['do']];
  const filled = readFilled(row, names);
  return {
    do: row.do,
    ...(names.includes('value') && { value: '' }),
    ...filled,
    ...(filled.name === '""' && { name: '' }),
  };
}

function toExpectations(rows: readonly Row[]): object[] | undefined {
  const all = rows.map((row) => readFilled(row, EXPECTATION_FIELDS[row.do ?? '']));
  return all.length > 0 ? all.map((each) => (each.value === '""' ? { ...each, value: '' } : each)) : undefined;
}

export const splitLines = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

const toRows = (items: readonly Expectation[] = []): Row[] => items.map(toRow);

export function toForm(plan: Plan): PlanForm {
  return {
    ...plan,
    waitSeconds: String(plan.waitSeconds ?? ''),
    preconditions: plan.preconditions.join('\n'),
    secrets: plan.secrets?.join(' ') ?? '',
    stopWhen: toRows(plan.stopWhen),
    steps: plan.steps.map((step) => ({
      ...step,
      actions: step.actions?.map(toRow),
      expect: toRows(step.expect),
      blockedWhen: toRows(step.blockedWhen),
      stopWhen: toRows(step.stopWhen),
    })),
  };
}

export function dropBlanks(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
}

/** The server checks it. */
export function toPlan(form: PlanForm): object {
  return dropBlanks({
    ...form,
    waitSeconds: form.waitSeconds && Number(form.waitSeconds),
    preconditions: splitLines(form.preconditions),
    secrets: form.secrets.match(/[^\s,]+/g) ?? undefined,
    stopWhen: toExpectations(form.stopWhen),
    steps: form.steps.map((step) =>
      dropBlanks({
        ...step,
        actions: step.actions?.map(toAction),
        expect: toExpectations(step.expect),
        blockedWhen: toExpectations(step.blockedWhen),
        stopWhen: toExpectations(step.stopWhen),
      }),
    ),
  });
}
