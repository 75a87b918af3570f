import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { approvePlan, proposePlan } from '../../src/journeys/plan/propose.ts';
import { startRun } from '../../src/journeys/run/run.ts';
import { folderWith } from '../support/files.ts';

export const LOCAL = { allowLocal: true };

export const INPUT = { story: 'As a user, I want it to work.', criterion: 'The page shows the right thing.' };

export const planOf = (url, steps, rest = {}) => ({
  url,
  ...INPUT,
  objective: 'Try it',
  waitSeconds: 0.2,
  steps,
  ...rest,
});

export const click = (name, role = 'button') => ({ do: 'click', role, name });
export const fill = (name, value) => ({ do: 'fill', role: 'textbox', name, value });

export function newStore() {
  const store = new Store(folderWith());
  onTestFinished(() => store.close());
  return store;
}

export function approved(store, plan) {
  const { id, planHash } = proposePlan(store, plan, LOCAL);
  return approvePlan(store, id, planHash, 'flag').id;
}

/** A site on loopback. A page is HTML, or a function of the request and response that gives some. */
export async function startSite(pages) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://site');
    const body = await text(request);
    if (pathname !== '/favicon.ico') requests.push({ url: request.url, body });
    const page = pages[pathname] ?? 'Not found';
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      `<!doctype html>${typeof page === 'function' ? page({ ...request, headers: request.headers, body }, response) : page}`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, server, stop };
}

/** A model whose answers are given, in order. One that is a function is handed the question. */
export function scripted(...answers) {
  const questions = [];
  return {
    simulated: true,
    questions,
    async ask(question) {
      const answer = answers[Math.min(questions.push(question), answers.length) - 1];
      return { value: typeof answer === 'function' ? await answer(question) : answer, via: 'script' };
    },
  };
}

export const FINDING = {
  title: 'The total is missing',
  severity: 'high',
  confidence: 0.9,
  expectedResult: 'A total.',
  actualResult: 'None.',
  reproductionSteps: ['Open the page.'],
  evidenceReferences: ['a1'],
  lastSuccessfulStep: null,
  suggestedNextTest: 'Try two items.',
};

export const step = (id, fields) => ({ id, instruction: `Do ${id}.`, checkpoint: true, ...fields });

export async function run(pages, steps, options = {}, rest = {}) {
  const [site, store] = [await startSite(pages), newStore()];
  const result = await startRun(store, approved(store, planOf(site.url, steps, rest)), { ...LOCAL, ...options })
    .finished;
  return { ...result, result, site, store };
}
