import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../src/system/network/loopback.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

export const PASSWORD = 'made-up-queue-password';

/** Resolves once a child has printed `text`, or something that matches it. */
export function printed(stream, text) {
  let all = '';
  return new Promise((resolve) => {
    stream.on('data', (chunk) => {
      all += chunk;
      if (text instanceof RegExp ? text.test(all) : all.includes(text)) resolve(all);
    });
  });
}

/** A real Redis. Unless it `keeps` its data, a restart is the worst case. */
export async function startRedis({ keeps = false } = {}) {
  const { server, port } = await listenOnLoopback();
  await once(server.close(), 'close');
  const cwd = folderWith();
  let child = null;
  const start = async () => {
    const flags = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
    if (keeps) flags.push('--appendonly', 'yes');
    child = spawn('redis-server', flags.map(String), { cwd });
    await printed(child.stdout, 'Ready to accept');
  };
  const kill = () => child.kill('SIGKILL') && once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  await start();
  return { url: `redis://:${PASSWORD}@127.0.0.1:${port}`, start, kill, freeze: () => child.kill('SIGSTOP') };
}

export function startWorker(url, ...flags) {
  const user = newUser();
  return { user, ...user.start('worker', '--queue', url, '--lease', '4', '--json', ...flags) };
}

/** All that a report says, without what differs between any two runs. */
export function substance({ outcome, planned, rates, rescues, skipped, trials }) {
  return {
    ...{ outcome, planned, skipped },
    rates: rates.map(({ skillPath, ...rate }) => rate),
    rescues: rescues.map(({ message }) => message),
    trials: trials.map(({ skill, card, cardHash, subject, arm, seed, outcome, score, checks }) => {
      return {
        skill,
        card,
        cardHash,
        subject,
        arm,
        seed,
        outcome,
        score,
        checks: checks.map(({ message }) => message),
      };
    }),
  };
}

export async function expectVerifies(user, id) {
  const { code, status, stdout } = await user.json('export', id, '--out', `${id}.json`, '--force');
  expect({ code, status }, stdout).toEqual({ code: 0, status: 'verified' });
}
