import type { Action, Expectation, Target, TargetedAction } from './schema.ts';

const quote = (text: string): string => JSON.stringify(text);

const VERBS: Record<TargetedAction['do'], string> = {
  click: 'Click',
  dblclick: 'Double-click',
  check: 'Check',
  uncheck: 'Uncheck',
  hover: 'Point at',
  fill: 'Fill in',
  select: 'Choose in',
};

export const isTargeted = (action: Action): action is TargetedAction => action.do in VERBS;

function describeTarget({ role, name, text, within, nth }: Target): string {
  const parts = [
    role && `the ${role}`,
    name !== undefined && quote(name),
    text !== undefined && `${role ? 'with ' : ''}the text ${quote(text)}`,
    within && `in ${describeTarget(within)}`,
    nth && `(number ${nth})`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Typed values are left out. */
export function describeAction(action: Action): string {
  if (isTargeted(action)) return `${VERBS[action.do]} ${describeTarget(action)}`;
  switch (action.do) {
    case 'press':
      return action.key.length === 1 ? 'Type 1 character' : `Press ${action.key}`;
    case 'goto':
      return `Go to ${action.url}`;
    case 'wait':
      return 'Wait a second';
    case 'reload':
      return 'Reload the page';
    case 'type':
      return 'Type into the focused field';
    case 'move':
      return `Point at ${action.x}, ${action.y}`;
    case 'scroll':
      return `Scroll ${action.down} down and ${action.right} right`;
    case 'drag':
      return `Drag through ${action.path.length} points`;
    default:
      return `${action.do === 'click-at' ? 'Click' : 'Double-click'} ${action.on ? `${quote(action.on)} ` : ''}at ${action.x}, ${action.y}`;
  }
}

/** A statement that is true when the expectation holds. */
export function describeExpectation(expectation: Expectation): string {
  const { text, role, name, value, checked, disabled, within, count, nth, url, absent } = expectation;
  if (url !== undefined) return `the address ${absent ? 'does not contain' : 'contains'} ${quote(url)}`;
  const place = within ? ` in ${describeTarget(within)}` : '';
  const often = count === undefined ? '' : ` exactly ${count === 1 ? 'once' : `${count} times`}`;
  if (!role) return `the text ${quote(text ?? '')} is ${absent ? 'not ' : ''}visible${often}${place}`;
  const article = /^[aeiou]/.test(role) && !disabled && checked === undefined ? 'an' : 'a';
  const several = count !== undefined && count !== 1;
  const parts = [
    count === undefined ? (absent ? 'no' : article) : `exactly ${count}`,
    disabled !== undefined && (disabled ? 'disabled' : 'usable'),
    checked !== undefined && (checked ? 'checked' : 'clear'),
    several ? `${role} elements` : role,
    name !== undefined && quote(name),
    nth && `(number ${nth})`,
    text !== undefined && `with the text ${quote(text)}`,
    value !== undefined && `with the value ${quote(value)}`,
  ];
  return `there ${several ? 'are' : 'is'} ${parts.filter(Boolean).join(' ')}${place}`;
}
