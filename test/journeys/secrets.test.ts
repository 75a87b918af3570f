import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/journeys/run/secrets.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { click, FINDING, fill, planOf, run, scripted, step } from './engine.ts';

const secretsOf = (KEY, steps = []) => new Secrets(planOf('http://site.test/', steps, { secrets: ['KEY'] }), { KEY });
const withKey = (pages, steps, KEY, model) => run(pages, steps, { secrets: { KEY }, model }, { secrets: ['KEY'] });

test.each([
  ['hunter2hunter2', 'hunter2hunt**', '[redacted]**'],
  ['hunter2hunter2', 'Key: NTER2HUNTER2.', 'Key: [redacted].'],
  ['hunter2hunter2', 'hun*er2hu*ter2', '[redacted]'],
  ['hunter2hunter2', 'hunt er2h-unte', '[redacted]'],
  ['hunter2hunter2', 'hun… or ••••er2', '[redacted]… or ••••[redacted]'],
  ['hunter2hunter2', 'A hunt for hunter2hunter2', 'A hunt for <secret:KEY>'],
  ['sésame & 42!', '/?k=s%C3%A9same+%26+4&b=1', '/?k=[redacted]&b=1'],
  ['4821', '48** **21 4*2* 482, of 14820 at 48 ****', '[redacted] [redacted] [redacted], of 14820 at [redacted] ****'],
])('with the secret %j, %j becomes %j', (secret, shown, masked) => {
  expect(secretsOf(secret).mask(shown)).toBe(masked);
});

test('whichever two characters are dropped or starred, no three of the rest stay together', () => {
  const characters = fc.uniqueArray(fc.constantFrom(...'BFGHJKLMNPQSVWYZ0123456789'), { minLength: 7, maxLength: 24 });
  const hidden = (secret, one, other, hole, gap) => {
    const shown = secret.map((each, at) => ([one % secret.length, other % secret.length].includes(at) ? hole : each));
    const masked = secretsOf(secret.join('')).mask(`: ${shown.join(gap)} ;`);
    expect(masked).not.toMatch(/([A-Z\d].*){3}/);
  };
  const [holes, gaps] = [fc.constantFrom('', '*', 'x'), fc.constantFrom('', ' ', '\n', '-')];
  fc.assert(fc.property(characters, fc.nat(), fc.nat(), holes, gaps, hidden), { seed: 3, numRuns: 300 });
});

test('nothing that is stored or sent to a model depends on a secret that the page shows in part', async () => {
  const page = `<style>* { font-family: monospace } body > :not(script), li, td { display: block; width: 600px; height: 22px; margin: 0 } ul { height: 90px }
    p > * { display: inline-block; width: 60px; height: 20px; vertical-align: top } #c::after { content: attr(data-k) }</style>
    <input aria-label=Key type=password><button>Go</button><script>
    document.querySelector('button').onclick = () => {
      const key = document.querySelector('input').value, most = key.slice(0, -2), threes = most.match(/.../g);
      document.title = most; console.log(most); fetch('/log?' + most); history.replaceState(0, '', '/?k=' + most);
      document.body.insertAdjacentHTML('beforeend', [most + '**', key.slice(2), key.slice(3, 10), [...most].join(' ')]
        .map((text) => '<div>Key: ' + text + '.</div>').join('') +
        '<ul>' + threes.map((text) => '<li><a href=#>' + text + '</a>').join('') + '</ul>' +
        '<p>' + threes.map((text) => '<input value=' + text + '>').join('') + '</p>' +
        '<input placeholder=' + most + '><textarea>Key: ' + most + '</textarea><select><option>' + most + '</select>' +
        '<div>Or:</div><div><div style=width:9px>' + most + '</div></div><div id=c data-k=' + most + '></div><div id=s></div><iframe srcdoc=' + most + '></iframe>');
      s.attachShadow({ mode: 'open' }).innerHTML = 'And ' + most;
      alert(most);
    }</script>`;
  const steps = [step('a', { actions: [fill('Key', '<secret:KEY>'), click('Go')] })];
  const checkpoints = [{ stepId: 'a', status: 'fail', reason: 'It shows.', evidence: ['a3'] }];
  const traces = [];
  for (const key of ['zq7Rk2wXv9mB41', 'Lp5nHd83JyTc60']) {
    const model = scripted({ summary: 'Shown.', checkpoints, finding: FINDING });
    const { status, actions, store, site } = await withKey({ '/': page }, steps, key, model);
    expect([status, site.requests.at(-1).url]).toEqual(['failed', `/log?${key.slice(0, -2)}`]);
    const stored = actions.map((each) => [
      each.description,
      each.observation,
      each.screenshot,
      Buffer.from(store.blob(each.page)).toString(),
    ]);
    const sent = model.questions.map(({ prompt, images }) => [prompt, images.map((png) => sha256(png))]);
    traces.push(JSON.stringify([stored, sent], null, 1).replaceAll(site.url, '/'));
    expect(actions[2].screenshot).not.toBe(actions[1].screenshot);
  }
  expect(traces[0]).toContain('Key: [redacted]. Key: [redacted].');
  expect(traces[0]).toBe(traces[1]);
});

test('a page that keeps moving a part of a secret shows it in no screenshot', async () => {
  const shots = [];
  for (const key of ['zq7Rk2wXv9mB41', 'Lp5nHd83JyTc60']) {
    const page = `<div style="height:99px"></div><script>setInterval(() => {
      document.head.append(document.createElement('meta'));
      document.querySelector('div').innerHTML = '<p style="margin:0;height:40px">${key.slice(2)}';
    })</script>`;
    const { actions } = await withKey({ '/': page }, [step('a', { actions: [], expect: [{ url: '/' }] })], key);
    shots.push(actions.at(-1).screenshot);
  }
  expect(shots[0]).toBe(shots[1]);
});

test('masking a part neither passes a checkpoint nor keeps a step from its element', async () => {
  const pages = {
    '/': '<p>Incorrect horse</p><input aria-label=Battery><button onclick="this.remove()">Staple it</button>',
  };
  const judged = async (fields, model) =>
    (await withKey(pages, [step('a', fields)], 'correct-horse-battery-staple', model)).result.evaluation.status;
  expect(await judged({ actions: [], expect: [{ text: '<secret:KEY>' }] })).toBe('fail');
  expect(await judged({ actions: [], expect: [{ text: 'Incorrect', absent: true }] })).toBe('inconclusive');
  const model = scripted({ actions: [click('[redacted] it')] }, { actions: [] });
  const gone = [
    { role: 'button', absent: true },
    { role: 'textbox', name: 'Battery' },
  ];
  expect(await judged({ expect: gone }, model)).toBe('pass');
});
