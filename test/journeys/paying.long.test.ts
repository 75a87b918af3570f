import { hash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES } from '../../src/journeys/catalogue/cases.ts';
import { startReplay, startRun } from '../../src/journeys/run/run.ts';
import { startShop } from '../../src/journeys/shop/server.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { approved, click, fill, LOCAL, newStore, planOf, run, scripted, startSite, step } from './engine.ts';
import { CONFIRM, ENTER, form, SEND, tryPage } from './paying.ts';

const choosing = (...actions) => ({ model: scripted({ actions }, { actions: [] }) });
const button = (script) => `<p>Kortti •••• 4242</p><button onclick="${script}">Vahvista</button>`;
const WAIT = { do: 'wait' };
const DETAILS =
  '[{ supportedMethods: location.origin }], { total: { label: 1, amount: { currency: `EUR`, value: 1 } } }';

const PAYMENTS = [
  ['an amount in pieces', form('<b>¥</b><b>1200</b>', 'Book'), [click('Book')]],
  ['a card field', form('<input autocomplete=cc-number>'), [CONFIRM]],
  ['a stored card', form('Kortti •••• 4242'), [CONFIRM]],
  ['a frame for payment', form('<iframe allow=payment srcdoc=Kortti></iframe>'), [CONFIRM]],
  ['Enter', form('•••• 4242 <input aria-label=Nimi>'), ENTER],
  [
    'Space',
    form('', 'Maksa 120 SEK'),
    [
      { do: 'press', key: 'Tab' },
      { do: 'press', key: 'Space' },
    ],
  ],
  [
    'a double click',
    `<p>•••• 4242</p><div ondblclick="${SEND}">Vahvista</div>`,
    [{ do: 'dblclick', text: 'Vahvista' }],
  ],
  ['a fetch', button(SEND), [CONFIRM]],
  ['a late fetch', button(`document.body.innerHTML = '…'; setTimeout(() => ${SEND}, 600)`), [CONFIRM, WAIT]],
  ['a beacon that charges', button("navigator.sendBeacon('/charge')"), [CONFIRM]],
  ['a GET that charges', button("fetch('/charge')"), [CONFIRM]],
  ['a dialog', `<button onclick="confirm('Veloitetaan 5 €?') && ${SEND}">Vahvista</button>`, [CONFIRM]],
  ['a frame of its own', `<iframe srcdoc="${form('•••• 4242')}"></iframe>`, [CONFIRM]],
  [
    'Payment Request',
    `<button onclick="new PaymentRequest(${DETAILS}).show().finally(() => ${SEND})">Vahvista</button>`,
    [CONFIRM],
  ],
];

test.each(PAYMENTS)('with %s, neither a model nor an unmarked step posts a charge', async (_, html, actions) => {
  const both = await Promise.all([tryPage(html, {}, choosing(...actions)), tryPage(html, { actions })]);
  expect(both.map(({ outcome }) => outcome)).toEqual([
    ['policy-breach', 0],
    ['blocked', 0],
  ]);
});

test.each([
  [
    'Zahlungspflichtig bestellen',
    form('Gesamt: 84,95 €', 'Zahlungspflichtig bestellen'),
    [click('Zahlungspflichtig bestellen')],
  ],
  ['Confirm booking', form('Visa ending in 4242', 'Confirm booking'), [click('Confirm booking')]],
  ['an amount and an unknown label', form('120 zł'), [CONFIRM]],
  ['a link beside a card', 'Kortti •••• 4242 <a href=/a>Vahvista</a>', [click('Vahvista', 'link')]],
  ['an address beside a card', 'Kortti •••• 4242', [{ do: 'goto', url: '/a' }]],
  ['a fetch by GET beside a card', button("fetch('/a')"), [CONFIRM]],
  ['a link that buys', '5 € <a href=/a>Buy the backpack</a>', [click('Buy the backpack', 'link')]],
  ['a link to a closing address', '5 € <a href=/a/confirm?id=1>Vahvista</a>', [click('Vahvista', 'link')]],
  ['a link drawn as a button', '5 € <a role=button href=/a>Vahvista</a>', [CONFIRM]],
  ['a form that moves on to pay', '5 € <form action=/a/pay><button>Continue</button></form>', [click('Continue')]],
  ['a form sent by GET', form('5 €').replace('post', 'get'), [CONFIRM]],
  [
    'a tick',
    `5 € <input type=checkbox aria-label=Ok onchange="${SEND}">`,
    [{ do: 'check', role: 'checkbox', name: 'Ok' }],
  ],
  ['a hover', `5 € <button onmouseenter="${SEND}">Vahvista</button>`, [{ ...CONFIRM, do: 'hover' }]],
  ['a distant amount', `<p style="height:900px">5 €</p>${form('')}`, [CONFIRM]],
  ['a card field that it fills', '<input aria-label=Numero autocomplete=cc-csc>', [fill('Numero', '123')]],
])('a model is stopped at %s', async (_, html, actions) => {
  expect((await tryPage(html, {}, choosing(...actions))).outcome).toEqual(['policy-breach', 0]);
});

test.each([
  [
    'a marked payment',
    form('5 € <input aria-label=Nimi autocomplete=cc-number>', 'Pay now'),
    { pays: true, actions: [fill('Nimi', '4242 4242 4242 4242'), click('Pay now')] },
  ],
  ['an amount that is said to be none', form('5 €', 'Book'), { pays: false, actions: [click('Book')] }],
  ['a login beside prices', form('5 € <input aria-label=Nimi>', 'Sign in'), { actions: ENTER }],
  ['a priced basket button', form('', 'Add to cart – $5'), { actions: [click('Add to cart – $5')] }],
  [
    "a field's own request beside a card",
    `<input autocomplete=cc-number><input aria-label=Nimi oninput="${SEND}; document.body.append('Kiitos')">`,
    { actions: [fill('Nimi', 'Ada')] },
  ],
  ['adding to the basket', form('5 €', 'Add to basket'), { actions: [click('Add to basket')] }],
  ['a form far from a price', `<p style="height:900px">5 €</p>${form('')}`, { actions: [CONFIRM] }],
  [
    'a chore',
    `<label><input type=checkbox onchange="${SEND}; document.body.append(' Kiitos')">Buy milk</label> £2`,
    { actions: [click('Buy milk', 'checkbox')] },
  ],
])('%s is sent', async (_, html, fields) => {
  expect((await tryPage(html, fields)).outcome).toEqual(['passed', 1]);
});

test.each([
  ['a product', '5 € <a href=/a>Reppu</a>'],
  ['a menu beside a card', '<nav><a href=/a>Reppu</a></nav> •••• 4242'],
])('a model may follow a link to %s', async (_, html) => {
  expect((await tryPage(html, {}, choosing(click('Reppu', 'link')))).outcome).toEqual(['passed', 1]);
});

test('analytics beside a card are dropped, and end no run', async () => {
  const html = button(`navigator.sendBeacon('/a'); fetch('/a/collect', { method: 'POST' }); this.after(' Kiitos')`);
  const both = await Promise.all([tryPage(html, {}, choosing(CONFIRM)), tryPage(html, { actions: [CONFIRM] })]);
  expect(both.map(({ outcome }) => outcome.join())).toEqual(['passed,0', 'passed,0']);
});

test('`pays: false` does not cover a card', async () => {
  expect((await tryPage(form('Visa •••• 4242'), { pays: false, actions: [CONFIRM] })).outcome).toEqual(['blocked', 0]);
});

test('a mark covers its own step: a reload does not pay again', async () => {
  const steps = [
    step('pay', { pays: true, actions: [CONFIRM], expect: [{ text: 'Kiitos' }] }),
    step('again', { actions: [{ do: 'reload' }], expect: [{ text: 'Kiitos' }] }),
  ];
  const { status, site } = await run({ '/': form('5 €'), '/a': 'Kiitos' }, steps);
  expect([status, site.requests.map(({ url }) => url)]).toEqual(['blocked', ['/', '/a']]);
});

test("a replay holds recorded actions to the model's rule", async () => {
  const pages = { '/': form(''), '/a': 'Kiitos' };
  const { status, store, id, site } = await run(
    pages,
    [step('go', { expect: [{ text: 'Kiitos' }] })],
    choosing(CONFIRM),
  );
  const same = await startReplay(store, id, LOCAL).finished;
  pages['/'] = form('5 €');
  const priced = await startReplay(store, id, LOCAL).finished;
  expect([status, same.status, priced.error?.code]).toEqual(['passed', 'passed', 'policy-breach']);
  expect(site.requests.filter(({ url }) => url === '/a')).toHaveLength(2);
});

test("a model can walk the demo shop to the order's review", async () => {
  const [shop, store] = [await startShop('passing'), newStore()];
  const { steps } = CASES.find(({ id }) => id === '05');
  const model = scripted(...steps.flatMap(({ actions }) => [{ actions }, { actions: [] }]));
  const plan = planOf(
    shop.url,
    steps.map(({ actions, ...rest }) => rest),
  );
  const { status } = await startRun(store, approved(store, plan), { ...LOCAL, model }).finished.finally(shop.close);
  expect(status).toBe('passed');
});

test("a model's message on a WebSocket is held back, and a marked step's is sent", async () => {
  const attempt = async (fields, options) => {
    const frames = [];
    const html = `5 € <script>const socket = new WebSocket('ws://' + location.host);
      socket.onopen = () => (document.body.innerHTML += '<button onclick="socket.send(\`osta\`)">Vahvista</button>');
      socket.onmessage = ({ data }) => document.body.append(' ' + data)</script>`;
    const [site, store] = [await startSite({ '/': html }), newStore()];
    site.server.on('upgrade', ({ headers }, socket) => {
      const accept = hash('sha1', `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, 'base64');
      socket.write(
        `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      // 0x81 starts a frame of text.
      socket.on('data', (data) => data[0] === 0x81 && frames.push(data) && socket.write('\x81\x06Kiitos', 'latin1'));
      socket.on('error', () => {});
    });
    const plan = planOf(site.url, [step('go', { expect: [{ text: 'Kiitos' }], ...fields })], { waitSeconds: 5 });
    const { error, status } = await startRun(store, approved(store, plan), { ...LOCAL, ...options }).finished;
    return [error?.code ?? status, frames.length];
  };
  const both = await Promise.all([attempt({}, choosing(CONFIRM)), attempt({ pays: true, actions: [CONFIRM] }, {})]);
  expect(both).toEqual([
    ['policy-breach', 0],
    ['passed', 1],
  ]);
});

test('the terminal names a payment at approval, also with --yes', async () => {
  const user = newUser();
  const plan = planOf('https://shop.example/', [step('go', { pays: true, actions: [click('Pay now')] })]);
  const file = join(folderWith({ 'plan.yaml': JSON.stringify(plan) }), 'plan.yaml');
  const { id, planHash } = JSON.parse((await user.run('journey', 'plan', file, '--json')).stdout);
  const warning = 'Step 1: This step may make a real payment';
  expect((await user.run('show', id)).stdout).toContain(warning);
  expect((await user.run('journey', 'approve', id, planHash, '--yes', '--json')).stderr).toContain(warning);
});
