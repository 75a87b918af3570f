import type { Action, Expectation } from './schema.ts';

const quote = (text: string): string => JSON.stringify(text);

/** Typed values are left out. */
export function describeAction(action: Action): string {
  if ('role' in action) {
    const verb = {
      click: 'Click',
      check: 'Check',
      uncheck: 'Uncheck',
      hover: 'Point at',
      fill: 'Fill in',
      select: 'Choose in',
    };
    return `${verb[action.do]} the ${action.role} ${quote(action.name)}${action.nth ? ` (number ${action.nth})` : ''}`;
  }
  switch (action.do) {
    case 'press':
      return action.key.length === 1 ? 'Type 1 character' : `Press ${action.key}`;
    case 'goto':
      return `Go to ${action.url}`;
    case 'wait':
      return 'Wait a second';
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
export function describeExpectation({ text, role, name, value, checked, disabled, url, absent }: Expectation): string {
  if (url !== undefined) return `the address ${absent ? 'does not contain' : 'contains'} ${quote(url)}`;
  if (!role) return `the text ${quote(text ?? '')} is ${absent ? 'not ' : ''}visible`;
  const parts = [
    absent ? 'no' : /^[aeiou]/.test(role) && !disabled && checked === undefined ? 'an' : 'a',
    disabled !== undefined && (disabled ? 'disabled' : 'usable'),
    checked !== undefined && (checked ? 'checked' : 'clear'),
    role,
    name !== undefined && quote(name),
    text !== undefined && `with the text ${quote(text)}`,
    value !== undefined && `with the value ${quote(value)}`,
  ];
  return `there is ${parts.filter(Boolean).join(' ')}`;
}
