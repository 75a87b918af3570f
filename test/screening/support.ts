import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { contentsOf, newUser } from '../support/cli.ts';

export const PRIVATE = 'zq-held-back-7f3a';
export const RESPONSE = 'zq-response-91bc';
export const PROMPT = 'What is a good name for a sailing boat?';

export const skillText = (name) => `---\nname: ${name}\ndescription: Helps.\n---\nBody of ${name}.\n`;

/** Every private field holds `PRIVATE`. */
export function sealed(criteria = { polite: `It is polite ${PRIVATE}` }, more = {}) {
  const fields = ['purpose', 'rubric', 'expected_answer', 'prior_output', 'experiment_label'];
  return {
    id: 'boat-name',
    source: 'held-back',
    version: '2026-01-31',
    prompt: PROMPT,
    evaluator_private: {
      ...Object.fromEntries(fields.map((field) => [field, `${field} ${PRIVATE}`])),
      pass_criteria: Object.entries(criteria).map(([id, criterion]) => ({ id, criterion })),
    },
    ...more,
  };
}

export const caseFile = (...args) => JSON.stringify(sealed(...args), null, 2);

/** An evaluator that prints this. Its prose quotes both of the things that must not be kept. */
export const answering = (verdict, dimensions = { polite: verdict }, more = {}) =>
  `printf %s '${JSON.stringify({ verdict, dimensions, reason: `${PRIVATE} ${RESPONSE}`, ...more })}'`;

/** Looks in every file that the user has, the store's included, apart from the cases themselves. */
export function expectNothingKept({ home, tmp, store, cwd }, ...more) {
  const files = [home, tmp, store, cwd].flatMap((folder) => Object.entries(contentsOf(folder)));
  expect(readFileSync(join(store, files.find(([name]) => name.endsWith('.db'))[0]), 'latin1')).toContain('SQLite');
  const holding = files.filter(([, bytes]) => [PRIVATE, RESPONSE, ...more].some((text) => bytes.includes(text)));
  expect(holding.map(([name]) => name).filter((name) => !name.endsWith('.case.json'))).toEqual([]);
}

/** Two cases, and an agent that counts its sessions and hangs in the second. */
export function stoppable() {
  const files = ['a', 'b'].map((id) => [`cases/${id}.case.json`, caseFile({ named: 'contains: Tern' }, { id })]);
  const user = newUser({ files: Object.fromEntries(files) });
  const log = join(user.cwd, 'sessions');
  const agent = `echo >> '${log}'; if [ $(wc -l < '${log}') -eq 2 ]; then sleep 600; fi; echo Tern`;
  const command = ['screen', 'cases', '--agent-command', agent, '--isolation', 'none'];
  const sessions = () => (existsSync(log) ? readFileSync(log).length : 0);
  /** Runs two trials of each case, stops after `meanwhile`, and gives the id that the command says to resume. */
  async function stopAtSecond(meanwhile = async () => {}) {
    const { child, ended } = user.start(...command, '--trials', '2');
    await expect.poll(sessions, { timeout: 60_000 }).toBe(2);
    await meanwhile();
    child.kill('SIGINT');
    return /--resume (\w+)/.exec((await ended).stderr)[1];
  }
  return { user, command, sessions, stopAtSecond };
}
