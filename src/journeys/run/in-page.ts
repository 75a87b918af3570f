// biome-ignore-all lint/performance/useDomNodeTextContent: only text that is shown counts
/* These functions are sent to the page as source, so each stands alone. */

/** The part of the DOM that is used here. The project is compiled without the DOM's types. */
export interface Node {
  tagName: string;
  id: string;
  nodeType: number;
  parentElement: Node | null;
  innerText?: string;
  textContent?: string;
  childNodes: Iterable<Node>;
  type?: string;
  name?: string;
  value?: string;
  placeholder?: string;
  labels?: Iterable<Node> | null;
  form?: Node | null;
  control?: Node | null;
  shadowRoot?: Root | null;
  contentDocument?: Root | null;
  ownerDocument: Root;
  getAttribute(name: string): string | null;
  closest(selector: string): Node | null;
  matches(selector: string): boolean;
  querySelectorAll(selector: string): Iterable<Node>;
  checkVisibility(): boolean;
  assignedNodes?(): Node[];
  getBoundingClientRect(): Record<'x' | 'y' | 'right' | 'bottom' | 'height', number>;
}

interface Root {
  childNodes: Iterable<Node>;
  activeElement: Node | null;
  elementFromPoint(x: number, y: number): Node | null;
  querySelectorAll(selector: string): Iterable<Node>;
}

declare const document: Root;
declare const Range: new () => Pick<Node, 'getBoundingClientRect'> & { selectNode(node: Node): void };
declare function getComputedStyle(node: Node, pseudo?: string): Record<'display' | 'content' | 'overflow', string>;

/** Something that is drawn, and the index of the element whose box holds it. */
export type Piece = [owner: number, text: string];

/** Given all of a frame's elements, gives its texts, its fields' values and its other captions, each in reading order. */
export function readPieces(nodes: Node[]): Piece[][] {
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  const [texts, values, captions]: [Piece[], Piece[], Piece[]] = [[], [], []];
  const range = new Range();
  // Text can spill out of its element's box, and then takes the box of one further out.
  const holderOf = (text: Node, inner: number): number => {
    range.selectNode(text);
    const drawn = range.getBoundingClientRect();
    const slack = Math.min(drawn.height / 4, 4);
    for (let node = nodes[inner] ?? null; node; node = node.parentElement) {
      const box = node.getBoundingClientRect();
      const spill = Math.max(box.x - drawn.x, box.y - drawn.y, drawn.right - box.right, drawn.bottom - box.bottom);
      if (spill <= slack || getComputedStyle(node).overflow !== 'visible') return indexes.get(node) ?? 0;
    }
    return inner;
  };
  const visit = (node: Node, outer: number): void => {
    if (node.nodeType === 3) texts.push([holderOf(node, outer), node.textContent ?? '']);
    if (!node.tagName) return;
    const boxless = getComputedStyle(node).display === 'contents';
    if (!boxless && !node.checkVisibility()) return;
    const owner = boxless ? outer : (indexes.get(node) ?? outer);
    captions.push([owner, node.placeholder ?? node.getAttribute('alt') ?? '']);
    if (node.matches('input, textarea, select')) {
      values.push([owner, (node.matches('select') ? node.textContent : node.value) ?? '']);
      return;
    }
    const generated = (pseudo: string): Piece => [
      owner,
      /"(.*)"/s.exec(getComputedStyle(node, pseudo).content)?.[1] ?? '',
    ];
    texts.push(generated('::before'));
    const slotted = node.assignedNodes?.() ?? [];
    for (const child of slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes) visit(child, owner);
    texts.push(generated('::after'));
  };
  if (nodes[0]) visit(nodes[0], 0);
  return [texts, values, captions].map((pieces) => pieces.filter(([, text]) => /\S/.test(text)));
}

export interface Control {
  /** What it is called. Never a field's value. */
  label: string;
  /** Its visible text too, if a click on it does something. */
  captions: string[];
  /** The attributes and labels that say what a field is for. */
  hints: string;
  submits: boolean;
  isButton: boolean;
  /** It is a field, or acts as one. */
  chooses: boolean;
  /** The caption of the button that Enter presses. */
  formButton: string;
  /** It is in a menu, or in the page's own header or footer. */
  aside: boolean;
  /** Of it and its form together. */
  top: number;
  bottom: number;
}

/** Describes `start` itself, whatever has the focus, or whatever is at a point. */
export function readControl(start: Node, where: 'self' | 'focus' | { x: number; y: number }): Control {
  let node = start;
  let point = typeof where === 'object' ? where : undefined;
  for (let tree: Root | null | undefined = where === 'self' ? null : start.ownerDocument; tree; ) {
    const found: Node | null = point ? tree.elementFromPoint(point.x, point.y) : tree.activeElement;
    if (!found || found === node) break;
    node = found;
    const corner = node.getBoundingClientRect();
    if (point && node.contentDocument) point = { x: point.x - corner.x, y: point.y - corner.y };
    tree = node.shadowRoot ?? node.contentDocument;
  }
  const buttons = 'button, input[type=submit], input[type=image], input[type=button]';
  const near =
    node.closest(`${buttons}, a, label, input, select, textarea, [role=button], [role=link], [onclick]`) ?? node;
  const control = near.control ?? near;
  const tidy = (texts: (string | null | undefined)[]): string[] =>
    texts.map((text) => (text ?? '').replace(/\s+/g, ' ').trim()).filter(Boolean);
  const isField = (each: Node): boolean => each.matches('input, select, textarea') && !each.matches(buttons);
  const namesOf = (each: Node): string[] =>
    tidy([
      each.getAttribute('aria-label'),
      ...(isField(each)
        ? [...[...(each.labels ?? [])].map((label) => label.innerText), each.placeholder]
        : [each.innerText, each.matches('input') ? each.value : '']),
      ...[each, ...each.querySelectorAll('img')].map((image) => image.getAttribute('alt')),
      each.getAttribute('title'),
    ]);
  const hintsOf = (each: Node): string =>
    isField(each) ? [each.getAttribute('autocomplete'), each.name, each.id, ...namesOf(each)].join(' ') : '';
  const submit = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';
  const inForm = [...(control.form?.querySelectorAll(submit) ?? [])];
  // The text of a whole section is no caption.
  const names = namesOf(control).filter((name) => name.length <= 120);
  const boxes = [control, control.form ?? control].map((each) => each.getBoundingClientRect());
  return {
    label: names[0] ?? '',
    captions: isField(control) ? [] : names,
    hints: hintsOf(control),
    submits: control.matches(submit),
    isButton: control.matches(`${buttons}, [role=button]`),
    chooses:
      isField(control) || control.matches('[role=checkbox], [role=radio], [role=switch], [role=tab], [role=option]'),
    aside: Boolean(control.closest('nav, header, footer') && !control.closest('main, form, dialog, article')),
    top: Math.min(...boxes.map(({ y }) => y)),
    bottom: Math.max(...boxes.map(({ bottom }) => bottom)),
    formButton: inForm.flatMap(namesOf)[0] ?? '',
  };
}
