import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { rolldown } from 'rolldown';
import { expect, test } from 'vitest';
import { launch } from '../../src/system/launcher.ts';
import { BoundedOutput, MarkedStream } from '../../src/system/output.ts';
import { run } from '../../src/system/process.ts';
import { processesWith } from '../codex/support.ts';
import { folderWith } from '../support/files.ts';

const env = { PATH: process.env.PATH };
const sh = (script, options = {}) => launch('sh', ['-c', script], { env, ...options });

test('any arguments, variables and input arrive as they do without the shell', async () => {
  const text = fc
    .array(fc.constantFrom("'", '"', '$(x)', '`', '\\', '\n', ' ', '%s', 'é', '-n', '*', '~', '='))
    .map((parts) => parts.join(''));
  const same = async (words, value, pieces) => {
    const args = ['-c', 'printf "[%s]" "$@" "$VALUE"; cat; printf oops >&2; exit 3', 'sh', ...words];
    const options = { env: { ...env, VALUE: value }, stdin: pieces.join('\0') };
    expect(await launch('sh', args, options)).toEqual(await run('sh', args, options));
  };
  await fc.assert(fc.asyncProperty(fc.array(text), text, fc.array(text), same), { seed: 1, numRuns: 40 });
});

test('a shell is used again, and nothing of one run reaches the next', async () => {
  const parent = async (options) => (await sh('echo $PPID $LEFT', options)).stdout.toString().trim();
  const first = await parent({ env: { ...env, LEFT: 'over' } });
  expect(first).toBe(`${await parent()} over`);
  expect(first).not.toBe(`${process.pid} over`);
});

test('a time-out, an abort and a program that kills its group each end cleanly', async () => {
  const marker = `launched-${process.pid}`;
  const hang = `export MARK=${marker}; echo started; sleep 600 & sleep 600`;
  expect(await sh(hang, { timeoutMs: 1000 })).toMatchObject({ timedOut: true, exitCode: null });
  await expect(sh(hang, { signal: AbortSignal.timeout(200) })).rejects.toThrow('timeout');
  expect(await sh('echo bye; kill -9 0')).toMatchObject({
    exitCode: null,
    timedOut: false,
    stdout: Buffer.from('bye\n'),
  });
  expect((await sh('echo fine')).stdout.toString()).toBe('fine\n');
  await expect.poll(() => processesWith(marker)).toEqual([]);
});

test('what was launched ends when this process is killed', async () => {
  const [folder, marker] = [folderWith(), `orphan-${process.pid}`];
  await (await rolldown({ input: 'src/system/launcher.ts', platform: 'node' })).write({
    file: join(folder, 'launcher.mjs'),
  });
  const options = JSON.stringify({ env: { ...env, MARK: marker } });
  writeFileSync(join(folder, 'main.mjs'), `(await import('./launcher.mjs')).launch('sleep', ['600'], ${options});`);
  const child = spawn(process.execPath, [join(folder, 'main.mjs')], { stdio: 'ignore' });
  await expect.poll(() => processesWith(marker), { timeout: 30_000 }).toHaveLength(1);
  child.kill('SIGKILL');
  await expect.poll(() => processesWith(marker), { timeout: 10_000 }).toEqual([]);
});

test('a mark is found wherever the stream is cut', () => {
  const bytes = Buffer.from('MA textMARMARK42\n');
  for (let cut = 0; cut < bytes.length; cut++) {
    const output = new BoundedOutput(100);
    const stream = new MarkedStream('MARK', output);
    for (const part of [bytes.subarray(0, cut), bytes.subarray(cut)]) stream.push(part);
    stream.flush();
    expect([output.bytes().toString(), stream.status]).toEqual(['MA textMAR', '42']);
  }
});
