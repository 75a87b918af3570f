// A button often moves, or gives way to another screen, between the two clicks of a double click.
// So the second is dropped for the whole page, whatever it lands on.

/** The usual limit of a double click, for devices that don't count clicks themselves. */
const GAP_MS = 500;
const SLIP_PX = 8;

const ACTS = 'button, a[href]';
/** Controls that are pressed many times on purpose. */
const REPEATS = '.pager, .listing';
const SUBMITS = 'input:not([type=checkbox], [type=radio], [type=range])';

const isIn = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** Read at once, since the control may have left the page by the next press. */
interface Press<Kind extends Event> {
  event: Kind;
  acts: boolean;
  repeats: boolean;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function isSecondClick(first: Press<MouseEvent>, event: MouseEvent): boolean {
  const { timeStamp, clientX, clientY } = first.event;
  const near = Math.hypot(event.clientX - clientX, event.clientY - clientY) <= SLIP_PX;
  const doubled = event.detail > 1 || (near && event.timeStamp - timeStamp < GAP_MS);
  return doubled && (first.acts || isIn(event, ACTS)) && !(first.repeats && isIn(event, REPEATS));
}

function isSecondKey(first: Press<KeyboardEvent>, event: KeyboardEvent): boolean {
  if (!first.acts || first.event.key !== event.key || (first.repeats && isIn(event, REPEATS))) return false;
  const pressed = first.event.target as Element;
  const movedOn = pressed !== event.target && pressed.isConnected && !pressed.matches(':disabled');
  const soon = event.timeStamp - first.event.timeStamp < GAP_MS;
  return event.repeat || (soon && (!movedOn || isIn(event, 'dialog, textarea')));
}

/** Makes a double click, or a key that is held or pressed twice, act once. */
export function dropSecondPresses(): void {
  let click: Press<MouseEvent> | undefined;
  let key: Press<KeyboardEvent> | undefined;
  let dropping = false;
  const on = <Name extends keyof WindowEventMap>(name: Name, listen: (event: WindowEventMap[Name]) => void): void =>
    window.addEventListener(name, listen, { capture: true });

  on('mousedown', (event) => {
    key = undefined;
    dropping = event.button === 0 && click !== undefined && isSecondClick(click, event);
    // On anything new it would take the focus or open a list. On the same text it may select a word.
    if (dropping && event.target !== click?.event.target) drop(event);
  });
  on('click', (event) => {
    // A keyboard or a screen reader made it.
    if (event.detail === 0) return;
    // A button that is disabled for a moment gets no `mousedown`.
    if (dropping || (click && isSecondClick(click, event))) drop(event);
    else click = { event, acts: isIn(event, ACTS), repeats: isIn(event, REPEATS) };
  });
  on('keydown', (event) => {
    click = undefined;
    dropping = key !== undefined && isSecondKey(key, event);
    if (dropping) return drop(event);
    const acts =
      event.key === 'Enter' ? isIn(event, `${ACTS}, ${SUBMITS}`) : event.key === ' ' && isIn(event, 'button');
    key = { event, acts, repeats: isIn(event, REPEATS) };
  });
  // Space presses a button as it comes up.
  on('keyup', (event) => dropping && event.key === ' ' && drop(event));
  // What is pressed after a change to a form is a new request.
  on('input', () => {
    key = undefined;
    if (click?.acts) click = undefined;
  });
}
