/**
 * What "visible" and "text" mean. It is sent to the page as source, so it stands alone.
 * @param {Element | Element[]} given
 * @param {boolean} [fadedIn] Read it as if what is transparent above or below the window had faded in.
 * @returns {{ text: string, total: number, passwords: string[], mayFadeIn: boolean, parts: object[] }} The frame's
 *   visible text, and a part for each given element. Its text is from `start` to `end`, and its descendants' `first`
 *   are up to `last`.
 */
function see(given, fadedIn) {
  const parts = new Map();
  const passwords = [];
  const range = document.createRange();
  let [text, total, mayFadeIn] = ['', 0, false];
  /** The last text on this line, and whether a flex or grid item has begun or ended since. */
  let previous;

  // An area is [left, top, right, bottom]. One pixel is the usual box of text for screen readers.
  const areaOf = ({ left, top, right, bottom }) => [left, top, right, bottom];
  const meet = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
  const isOpen = (area, height = 1) => area[2] - area[0] > 1 && area[3] - area[1] > height;
  const NOWHERE = [0, 0, 0, 0];

  /** What `clip` and `clip-path` leave. A shape counts as the box around it. */
  const cutOut = (style, [left, top, right, bottom]) => {
    const [width, height] = [right - left, bottom - top];
    const pixels = (length, whole) => Number.parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
    const clip = /absolute|fixed/.test(style.position) && /^rect\((.*)\)/.exec(style.clip)?.[1].split(', ');
    const [, shape, inner = ''] = /^(\w+)\(([^(]*?)(?: round .*)?\)/.exec(style.clipPath) ?? [];
    if (clip) {
      const [t, r, b, l] = clip.map((edge, at) => (edge === 'auto' ? [0, width, height, 0][at] : pixels(edge)));
      return [left + l, top + t, left + r, top + b];
    }
    if (shape === 'inset') {
      const [t, r = t, b = t, l = r] = inner.split(' ');
      return [left + pixels(l, width), top + pixels(t, height), right - pixels(r, width), bottom - pixels(b, height)];
    }
    if (shape === 'polygon') {
      const points = inner.split(', ').flatMap((point) => (point.includes(' ') ? [point.split(' ')] : []));
      const [xs, ys] = [points.map(([x]) => left + pixels(x, width)), points.map(([, y]) => top + pixels(y, height))];
      return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    }
    return /circle|ellipse/.test(shape) && /^0(px|%)/.test(inner) ? NOWHERE : undefined;
  };

  /** Where a box shows its content, now or once a person has scrolled it. */
  const reach = (outer, box, overflows, style, scroller) => {
    const area = [...outer];
    const reversed = (flow) => style.display.includes('flex') && style.flexDirection === `${flow}-reverse`;
    const backwards = [(style.direction === 'rtl') !== reversed('row'), reversed('column')];
    for (const [axis, overflow] of overflows.entries()) {
      if (overflow === 'visible') continue;
      const [from, to] = [axis, axis + 2];
      [area[from], area[to]] = [Math.max(outer[from], box[from]), Math.min(outer[to], box[to])];
      if (area[to] - area[from] <= 1) return NOWHERE;
      if (!/auto|scroll/.test(overflow)) continue;
      const [scrolled, length, shown] = axis
        ? [scroller.scrollTop, scroller.scrollHeight, scroller.clientHeight]
        : [scroller.scrollLeft, scroller.scrollWidth, scroller.clientWidth];
      if (length <= shown) continue;
      // No scrolling leads to what lies before the start.
      [area[from], area[to]] =
        backwards[axis] || scrolled < 0 ? [-Infinity, box[to] - scrolled] : [box[from] - scrolled, Infinity];
    }
    return area;
  };

  const isClear = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$|^none$/.test(colour);
  const isInked = (element, style, backed) =>
    element instanceof SVGElement
      ? !isClear(style.fill) || !isClear(style.stroke)
      : backed ||
        !isClear(style.webkitTextFillColor) ||
        style.textShadow !== 'none' ||
        style.webkitTextStrokeWidth !== '0px';

  const write = (words, { textTransform }) => {
    if (previous?.parted) text += ' ';
    previous = undefined;
    if (textTransform === 'uppercase') text += words.toUpperCase();
    else text += textTransform === 'lowercase' ? words.toLowerCase() : words;
  };
  const breakLine = (isItem) => {
    if (isItem && previous) previous = { ...previous, parted: true };
    else [text, previous] = [`${text}\n`, undefined];
  };

  /** Links are often parted by a margin alone, and the items of a flex box often make one sentence. */
  const isParted = ({ rect, character, parted }, next, words) => {
    const gap = Math.max(next.left - rect.right, rect.left - next.right);
    const apart = gap >= Math.min(next.height, rect.height) / 5;
    if (/^[\p{L}\d]{2}/u.test(character + words)) return parted || apart;
    const beside = next.top < rect.bottom - 2 && rect.top < next.bottom - 2;
    return parted && (!beside || (apart && !/^[.,;:!?)](\s|$)/.test(words)));
  };

  const readText = (node, style, area) => {
    const shows = (rect) => isOpen(meet(area, areaOf(rect)), Math.max(1, rect.height * 0.4));
    range.selectNodeContents(node);
    const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
    if (!/\S/.test(node.data) || !rects.some(shows)) {
      if (/\s/.test(node.data)) [text, previous] = [`${text} `, undefined];
      return false;
    }
    previous &&= { parted: isParted(previous, rects[0], node.data) };
    const isWhole = (rect) => shows(rect) && rect.left >= area[0] - 1 && rect.right <= area[2] + 1;
    const ifShown = (word, at) => {
      range.setStart(node, at);
      range.setEnd(node, at + word.length);
      return [...range.getClientRects()].some(shows) ? word : '';
    };
    write(rects.every(isWhole) ? node.data : node.data.replace(/\S+/g, ifShown), style);
    previous = { rect: rects.at(-1), character: node.data.at(-1), parted: false };
    return true;
  };

  /** Generated text has no box to measure, so it counts only in the flow of its element. Icons are no text. */
  const readGenerated = (element, pseudo, backed) => {
    const style = getComputedStyle(element, pseudo);
    const quoted = /^"((?:[^"\\]|\\.)*)"(?: \/|$)/.exec(style.content)?.[1];
    if (!quoted || /absolute|fixed/.test(style.position) || style.display === 'none') return;
    if (style.visibility !== 'visible' || style.opacity === '0' || style.fontSize === '0px') return;
    if (!isInked(element, style, backed)) return;
    const words = quoted.replace(/\\[\da-f]+ ?/g, ' ').replace(/\\(.)|\p{Co}/gu, '$1');
    write(style.display === 'inline' && !/\p{L}/u.test(words) ? words : ` ${words} `, style);
  };

  const root = document.documentElement;
  const [rootStyle, bodyStyle] = [root, document.body ?? root].map((element) => getComputedStyle(element));
  // The window takes its overflow from one of these two, which then cuts nothing off itself.
  const [donor, donated] = rootStyle.overflow === 'visible' ? [document.body, bodyStyle] : [root, rootStyle];
  const screen = [0, 0, innerWidth, innerHeight];
  const scrolling = [donated.overflowX, donated.overflowY].map((each) => (each === 'visible' ? 'auto' : each));
  const flow = { display: '', direction: bodyStyle.direction };
  const page = reach(screen, screen, scrolling, flow, document.scrollingElement ?? root);
  /** Where an element can show, by its `position`. */
  const TOP = { static: page, absolute: page, fixed: screen, faded: false, backed: false };

  const enter = (element, style, outer, own) => {
    const box = areaOf(element.getBoundingClientRect());
    const cut = cutOut(style, box);
    const left = (area) => (cut ? meet(area, cut) : area);
    const painted = /paint|strict|content/.test(style.contain);
    const overflows = [style.overflowX, style.overflowY].map((each) => (painted && each === 'visible' ? 'clip' : each));
    const clips = element !== root && element !== donor && !/^(inline|table-row.*)$/.test(style.display);
    let inside = left(own);
    if (clips && overflows.some((each) => each !== 'visible')) {
      const scale = element.offsetWidth ? (box[2] - box[0]) / element.offsetWidth : 1;
      const borders = ['Left', 'Top', 'Right', 'Bottom'].map((side) => Number.parseFloat(style[`border${side}Width`]));
      const padded = box.map((edge, side) => edge + borders[side] * (side < 2 ? scale : -scale));
      inside = reach(inside, padded, overflows, style, element);
    }
    const holdsFixed =
      /paint|layout|strict|content/.test(style.contain) ||
      /transform|perspective|filter/.test(style.willChange) ||
      ['transform', 'translate', 'scale', 'rotate', 'perspective', 'filter', 'backdropFilter'].some(
        (name) => (style[name] ?? 'none') !== 'none',
      );
    const clear = style.opacity === '0' || style.filter.includes('opacity(0)');
    // Pages wait until an element is some way into the window.
    const away = box[3] <= 0 || (box[3] > innerHeight && box[1] > innerHeight * 0.8);
    const waits = clear && away && style.position !== 'fixed';
    mayFadeIn ||= waits;
    return {
      drawn: isOpen(meet(left(own), box)),
      static: inside,
      absolute: holdsFixed || style.position !== 'static' ? inside : left(outer.absolute),
      fixed: holdsFixed ? inside : left(outer.fixed),
      faded: outer.faded || (clear && !(waits && fadedIn)),
      arranges: /flex|grid/.test(style.display),
      backed: outer.backed || style.backgroundClip.includes('text'),
    };
  };

  const isDropDown = (element) => element?.localName === 'select' && !element.multiple && element.size <= 1;
  const childrenOf = (element, style) => {
    if (style.contentVisibility === 'hidden' || element.matches('textarea, option') || isDropDown(element)) return [];
    if (element.matches('details:not([open])')) return element.querySelectorAll(':scope > summary:first-of-type');
    const slotted = element.assignedNodes?.() ?? [];
    return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
  };

  const visit = (element, parent) => {
    if (element.type === 'password' && element.value) passwords.push(element.value);
    const style = getComputedStyle(element);
    const boxless = style.display === 'contents';
    if (!boxless && !element.checkVisibility()) return false;
    const outer = element.matches(':modal, :popover-open') ? TOP : parent;
    const state = boxless ? outer : enter(element, style, outer, outer[style.position] ?? outer.static);
    const lit = style.visibility === 'visible' && !state.faded;
    const drawn = !boxless && state.drawn;
    const inked = lit && isInked(element, style, state.backed);
    const floats = !boxless && /absolute|fixed/.test(style.position);
    const block = element.matches('br, select') || !/^(inline|contents|ruby|math)/.test(style.display);
    const isItem = outer.arranges && !floats && !element.matches('br, select');
    const before = [text, previous];
    if (block) breakLine(isItem);
    const part = { first: total++, start: text.length };
    // Such a control is commonly transparent, and lies over a drawing of itself.
    const overlay = element.matches('input:is([type=checkbox], [type=radio]), select');
    let visible = drawn && (lit || (overlay && style.visibility === 'visible' && !outer.faded));

    if (drawn && inked) {
      if (isDropDown(element)) write(element.selectedOptions[0]?.label ?? '', style);
      else if (element.matches('option')) write(element.label, style);
      else if (element.matches('input:is([type=submit], [type=button], [type=reset])'))
        write(` ${element.value} `, style);
      else readGenerated(element, '::before', state.backed);
    }
    for (const child of childrenOf(element, style)) {
      if (child.nodeType === Node.ELEMENT_NODE) visible = visit(child, state) || visible;
      if (child.nodeType === Node.TEXT_NODE)
        visible = readText(child, style, inked ? state.static : NOWHERE) || visible;
    }
    if (drawn && inked) readGenerated(element, '::after', state.backed);

    if (floats && !visible) [text, previous] = before;
    else {
      parts.set(element, { ...part, end: text.length, last: total - 1, visible });
      if (block) breakLine(isItem);
    }
    return visible;
  };
  visit(root, TOP);

  const describe = (element) => {
    // A closed list offers its options, and a box that is tucked away is ticked through its label.
    const proxies = element.matches('input:is([type=checkbox], [type=radio])')
      ? [...element.labels]
      : [element.closest('select')].filter(isDropDown);
    const part = [element, ...proxies].map((each) => parts.get(each)).find((each) => each?.visible);
    const { x, y, width, height } = element.getBoundingClientRect();
    const box = [x, y, width, height].map(Math.round).join();
    if (!part) return { visible: false, box };
    const field = element.matches('input, textarea, select');
    const value = field
      ? (element.selectedOptions?.[0]?.label ?? element.value)
      : (element.getAttribute('aria-valuenow') ?? undefined);
    const ticks = field && /checkbox|radio/.test(element.type);
    return {
      ...part,
      box,
      ...(element.matches('option') && { label: element.label }),
      value: element.type === 'password' && value ? '[password]' : value,
      checked: ticks ? element.checked && !element.indeterminate : element.getAttribute('aria-checked') === 'true',
      disabled: element.matches(':disabled') || element.closest('[aria-disabled]')?.ariaDisabled === 'true',
      source: [...element.childNodes].find((child) => child.nodeType === Node.TEXT_NODE && child.data.trim())?.data,
    };
  };
  return { text, total, passwords, mayFadeIn, parts: [given].flat().map(describe) };
}

module.exports = { see };
