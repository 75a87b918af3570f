import { click, fill, run, step } from './engine.ts';

export const SEND = "fetch('/a', { method: 'POST' })";

export const form = (inside, label = 'Vahvista') =>
  `<form method=post action=/a>${inside}<button>${label}</button></form>`;

/** `/a` stands for the charge. Its name, like the Finnish label, is on no list of words. */
export async function tryPage(html, fields, options = {}, rest = {}) {
  const steps = [step('go', { expect: [{ text: 'Kiitos' }], ...fields })];
  const result = await run({ '/': html, '/a': 'Kiitos' }, steps, options, rest);
  const charges = result.site.requests.filter(({ url }) => /^\/(a|charge)\b/.test(url)).length;
  return { ...result, outcome: [result.error?.code ?? result.status, charges] };
}

export const CONFIRM = click('Vahvista');
export const ENTER = [fill('Nimi', 'Ada'), { do: 'press', key: 'Enter' }];
