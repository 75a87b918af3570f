import { expect } from 'vitest';
import { writePlaywrightTest } from '../../src/journeys/playwright.ts';
import { startRun } from '../../src/journeys/run/run.ts';
import { approved, LOCAL, newStore, planOf, startSite, step } from './engine.ts';
import { runExported } from './playwright.ts';

/** A page, and all that is true of it. */
export type Row = [title: string, html: string, ...truths: object[]];

export const shows = (text: string): object => ({ text });
export const lacks = (text: string): object => ({ text, absent: true });

/** Gives the run and the exported test's errors for each list of steps. */
export async function tryBoth(pages: object, plans: object[][], rest = {}, secrets = {}) {
  const [site, store] = [await startSite(pages), newStore()];
  const ids = plans.map((steps) => approved(store, planOf(site.url, steps, rest)));
  const runAll = async () => {
    const runs = [];
    for (const id of ids) runs.push(await startRun(store, id, { ...LOCAL, secrets }).finished);
    return runs;
  };
  const sources = ids.map((id) => writePlaywrightTest(store, id));
  const [runs, errors] = await Promise.all([runAll(), runExported(sources, secrets)]);
  return runs.map(({ status, error, evaluation }, index) => ({
    verdict: `${status}: ${error?.message ?? evaluation.summary}`,
    exported: errors[index].join('\n'),
  }));
}

/** Every truth must hold for the judge and in the exported test. */
export async function checkRows(rows: Row[]): Promise<void> {
  const pages = Object.fromEntries(rows.map(([, html], index) => [`/${index}`, `<p>Ready</p>${html}`]));
  const steps = rows.map(([title, , ...truths], index) =>
    step(title, { actions: [{ do: 'goto', url: `/${index}` }], expect: truths }),
  );
  // A run has 40 actions.
  const plans = steps.flatMap((_, index) => (index % 19 ? [] : [steps.slice(index, index + 19)]));
  const frames = { '/framed': '<p role=status>Framed <b>text</b></p><p style="opacity:0">Faded</p>' };
  const results = await tryBoth({ ...pages, ...frames }, plans);
  expect(results).toEqual(plans.map(() => ({ verdict: expect.stringMatching(/^passed/), exported: '' })));
}

const THING = '<div role=status>Saved <b>now</b></div><button>Undo</button>';
const inBox = (style: string): string => `<div style="${style}"><div>${THING}</div></div>`;
const ASKED = [{ text: 'Saved now' }, { role: 'status', text: 'Saved now' }, { role: 'button', name: 'Undo' }];

const seen = (title: string, html: string): Row => [title, html, ...ASKED];
const unseen = (title: string, html: string): Row => [
  title,
  html,
  ...[...ASKED, { role: 'status' }, { text: 'now' }].map((each) => ({ ...each, absent: true })),
];
const unread = (title: string, style: string): Row => [
  title,
  `<p role=status style="${style}">Saved</p>`,
  lacks('Saved'),
  { role: 'status', text: 'Saved', absent: true },
];
const shadow = (inner: string, light = '', style = ''): string =>
  `<div style="${style}"><template shadowrootmode=open>${inner}</template>${light}</div>`;
const GAP = '<div style="height:3000px"></div>';
const TODOS = `<ul>
  <li><input type=checkbox style="opacity:0" checked><label>Buy milk</label><button>Drop</button>
  <li style="opacity:0"><input type=checkbox><label>Gone</label>
  <li><input type=checkbox style="opacity:0"><label>Buy <b>oat</b> milk</label></ul>`;
const row = (text: string): object => ({ role: 'listitem', text });

export const QUICK: Row[] = [
  [
    'inline children',
    '<p role=status>Welcome, <strong>Ada</strong>!</p><h1>un<i>believ</i>able</h1>',
    shows('Welcome, Ada!'),
    { role: 'status', text: 'Welcome, Ada!' },
    { role: 'status', text: 'Ada !', absent: true },
    { role: 'heading', text: 'unbelievable' },
    lacks('believ'),
  ],
  [
    'hidden in each common way',
    [
      ...['max-height:0;overflow:hidden', 'position:fixed;right:0;transform:translateX(100%)', 'opacity:0'].map(inBox),
      '<p style="color:transparent">Saved now</p><select><option>Peru<option>Chad</select>',
      `${GAP}${shadow('<p>Far <slot></slot></p>', 'below')}`,
    ].join(''),
    ...unseen('', '').slice(2),
    shows('Peru'),
    lacks('Chad'),
    shows('Far below'),
  ] as Row,
  [
    'count, nth and within',
    TODOS,
    { role: 'listitem', count: 2 },
    { role: 'listitem', text: 'oat', count: 1 },
    { role: 'alert', count: 0 },
    { text: 'milk', count: 2 },
    { role: 'listitem', nth: 2, text: 'Buy oat milk' },
    { role: 'listitem', nth: 1, text: 'oat', absent: true },
    { role: 'listitem', nth: 3, absent: true },
    { role: 'checkbox', nth: 1, checked: true },
    { role: 'checkbox', checked: false, within: row('oat') },
    { role: 'button', absent: true, within: row('oat') },
    { text: 'Drop', within: row('Buy milk') },
    { text: 'Drop', absent: true, within: row('oat') },
  ],
];

export const REST: Row[] = [
  [
    'blocks, breaks and cells',
    '<div role=status><p>one</p><p>two</p>three<br>four<table><tr><td>1<td>2</table></div>',
    shows('one two three four 1 2'),
    { role: 'status', text: 'one two three four 1 2' },
    lacks('onetwo'),
    lacks('threefour'),
    lacks('12'),
  ],
  [
    'neighbours with no space in the source',
    `<button>Save</button><button>Cancel</button> <a style="margin-right:8px">Home</a><a>Shop</a>
     <span style="display:inline-block">H</span><span style="display:inline-block">ello</span> (<code style="padding:6px">x</code>)`,
    ...['Save', 'Cancel', 'Home Shop', 'Hello', '(x)'].map(shows),
  ],
  [
    'a sentence in a flex box',
    `<style>p{display:flex}</style><p role=status style="gap:8px">Welcome, <strong>Ada</strong>!</p>
     <p><span>$</span><span>5</span></p><p><b>Sum</b><b>9</b></p><p style="gap:9px"><b>Tax:</b><b>£2</b></p>
     <p style="flex-direction:column"><b>3.</b><b>14</b></p><p><b>Land</b><select><option>Peru</select>now</p>`,
    { role: 'status', text: 'Welcome, Ada!' },
    ...['$5', 'Sum 9', 'Tax: £2', '3. 14', 'Land Peru now'].map(shows),
  ],
  [
    'hidden words in a sentence',
    '<p role=status>Order <span hidden>not </span>sent<span style="position:absolute;left:-9999px">x</span>.</p>',
    { role: 'status', text: 'Order sent.' },
    lacks('not'),
  ],
  [
    'generated text',
    `<style>i::after{content:"Required"} u::after{content:"Tip";opacity:0} s::before{content:"\\f101"}</style>
     <i>Name</i> <u>Town</u> <s>Post</s>`,
    shows('Name Required Town Post'),
    lacks('Tip'),
  ],
  unseen('collapsed', inBox('max-height:0;overflow:hidden')),
  unseen('collapsed, with a border', inBox('height:0;overflow:auto;border:2px solid')),
  unseen('no width', inBox('width:0;overflow:clip')),
  unseen('a grid row of 0fr', `<div style="display:grid;grid-template-rows:0fr">${inBox('overflow:hidden')}</div>`),
  unseen('scaled to nothing', inBox('transform:scaleY(0)')),
  seen('spilling out of a box', inBox('height:0')),
  seen(
    'fixed, out of a collapsed box',
    `<div style="height:0;overflow:hidden">${inBox('position:fixed;top:90px')}</div>`,
  ),
  seen('absolute, out of a static box', `<div style="height:0;overflow:hidden">${inBox('position:absolute')}</div>`),
  unseen(
    'absolute, in a collapsed box',
    `<div style="height:0;overflow:hidden;position:relative">${inBox('position:absolute')}</div>`,
  ),
  [
    'the end of a clamped text',
    `<p style="width:90px;height:20px;line-height:20px;overflow:hidden">Start ${'and so on '.repeat(9)} Finish</p>`,
    shows('Start'),
    lacks('Finish'),
  ],
  unseen('a drawer on the left', inBox('position:absolute;left:-400px;width:300px')),
  unseen('a drawer on the right', inBox('position:fixed;right:0;transform:translateX(100%)')),
  unseen('a sheet under the window', `${GAP}${inBox('position:fixed;top:100%')}`),
  unseen('a drawer past a cut page', `<body style="overflow-x:hidden">${inBox('position:absolute;left:100%')}`),
  unseen(
    'the next slide',
    `<div style="width:300px;overflow:hidden">${inBox('width:300px;transform:translateX(100%)')}</div>`,
  ),
  seen('below the fold', GAP + THING),
  seen('scrolled past', `${THING}${GAP}<script>scrollTo(0, 2000)</script>`),
  seen('below a body of full height', `<style>html,body{height:100%}body{overflow-x:hidden}</style>${GAP}${THING}`),
  seen('drawn only when near', GAP + GAP + inBox('content-visibility:auto')),
  seen('in a box that scrolls', `<div style="height:50px;overflow:auto">${GAP}${THING}</div>`),
  seen(
    'earlier in a chat',
    `<div style="height:50px;overflow:auto;display:flex;flex-direction:column-reverse"><div>${THING}${GAP}</div></div>`,
  ),
  seen(
    'far along, from right to left',
    `<div dir=rtl style="overflow:auto">${inBox('margin-right:3000px;width:200px')}</div>`,
  ),
  unseen(
    'in a box that scrolls, in a collapsed one',
    `<div style="height:0;overflow:hidden"><div style="height:50px;overflow:auto">${GAP}${THING}</div></div>`,
  ),
  unseen('opacity 0 on an ancestor', inBox('opacity:0')),
  unseen('opacity 0 as a filter', inBox('filter:opacity(0)')),
  seen('half transparent', inBox('opacity:.5')),
  seen(
    'a dialog above its transparent parent',
    `<div style="opacity:0"><dialog id=d>${THING}</dialog></div><script>d.showModal()</script>`,
  ),
  unread('transparent text', 'color:transparent'),
  unread('text of no size', 'font-size:0'),
  unread('text indented away', 'text-indent:-9999px'),
  seen('black text', inBox('color:#000')),
  seen(
    'text painted by a gradient',
    inBox('color:transparent;background:linear-gradient(red,blue);background-clip:text'),
  ),
  unseen('display: none', inBox('display:none')),
  unseen('visibility: hidden', inBox('visibility:hidden')),
  [
    'visible in hidden',
    '<p style="visibility:hidden">No <b style="visibility:visible">Yes</b>',
    shows('Yes'),
    lacks('No'),
  ],
  unseen('hidden until found', `<div hidden=until-found>${THING}</div>`),
  unseen('for screen readers', inBox('position:absolute;width:1px;height:1px;overflow:hidden;white-space:nowrap')),
  unseen('clip', inBox('position:absolute;clip:rect(0,0,0,0)')),
  unseen('clip-path: inset', inBox('clip-path:inset(50%)')),
  unseen('clip-path: circle', inBox('clip-path:circle(0 at 0 0)')),
  unseen('clip-path: polygon', inBox('clip-path:polygon(0 0,100% 0,100% 0,0 0)')),
  seen('clip-path that leaves it', inBox('clip-path:inset(0 calc(10% + 2px) 0 0 round 4px)')),
  [
    'a name that is not shown',
    '<button aria-label=Close>×</button><p aria-hidden=true>Decor</p><div role=alert></div>',
    { role: 'button', name: 'Close', text: '×' },
    { role: 'button', text: 'Close', absent: true },
    { role: 'alert', absent: true },
    shows('Decor'),
  ],
  unseen('closed details', `<details><summary>More</summary>now ${THING}</details>`),
  seen('open details', `<details open><summary>More</summary>${THING}</details>`),
  [
    'options',
    `<form aria-label=F><select aria-label=Land><option>Peru<option selected>Mali<option>Chad</select></form>
     <select size=3><option>Red<option>Blue</select><select hidden><option>Oslo</select>`,
    ...['Mali', 'Red Blue'].map(shows),
    ...['Peru', 'Chad', 'Oslo'].map(lacks),
    { role: 'form', text: 'Chad', absent: true },
    { role: 'combobox', name: 'Land', value: 'Mali' },
    { role: 'option', name: 'Chad' },
    { role: 'option', name: 'Oslo', absent: true },
  ],
  [
    'fields',
    `<input aria-label=Item value="Buy milk" placeholder=Hint><textarea aria-label=Note>Typed</textarea>
     <input type=submit value=Send disabled><input aria-label=Word type=password value=sesame>
     <input aria-label=Ghost value=x style="opacity:0"><div role=textbox contenteditable aria-label=Rich>A<b>b</b></div>
     <label><input type=radio checked style="position:absolute;clip:rect(0,0,0,0)">Large</label>`,
    ...['Buy milk', 'Hint', 'Typed', 'sesame'].map(lacks),
    shows('Send'),
    { role: 'textbox', name: 'Item', value: 'Buy milk' },
    { role: 'textbox', name: 'Note', value: 'Typed' },
    { role: 'textbox', name: 'Word', value: '[password]' },
    { role: 'textbox', name: 'Rich', value: 'Ab' },
    { role: 'textbox', name: 'Ghost', absent: true },
    { role: 'button', name: 'Send', disabled: true },
    { role: 'radio', name: 'Large', checked: true },
  ],
  seen('a shadow root', shadow(THING)),
  unseen('a transparent host', shadow(THING, '', 'opacity:0')),
  unseen('a collapsed slot', shadow('<div style="height:0;overflow:hidden"><slot></slot></div>', THING)),
  unseen('children with no slot', shadow('Other', THING)),
  [
    'slots',
    shadow(
      '<style>b{}</style><ul><li>€<slot>Spare</slot> <slot name=n>net</slot></ul>',
      '9<button style="margin:9px">Drop</button>',
    ),
    shows('€9 Drop net'),
    ...['Spare', 'b{}'].map(lacks),
    { role: 'button', name: 'Drop', within: row('€9') },
  ],
  seen('display: contents', '<div role=status style="display:contents">Saved <b>now</b></div> <button>Undo</button>'),
  unseen('display: contents, collapsed', `<div style="height:0;overflow:hidden">${inBox('display:contents')}</div>`),
  ['svg', '<svg><title>Named</title><text y=20>Drawn</text></svg>', shows('Drawn'), lacks('Named')],
  ['a frame', '<iframe src=/framed></iframe>', shows('Framed text'), { role: 'status', count: 1 }, lacks('Faded')],
  [
    'hidden frames',
    '<iframe src=/framed style="opacity:0"></iframe><div style="height:0;overflow:hidden"><iframe src=/framed></iframe></div>',
    lacks('Framed'),
    { role: 'status', absent: true },
  ],
  [
    'rows in rows',
    '<ul><li>Fruit <button>Drop</button><ul><li>Pear <button>Drop</button></ul></ul>',
    { role: 'button', count: 1, within: row('Pear') },
    { role: 'button', count: 2, within: row('Fruit') },
  ],
];
