import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Channel } from '../../src/system/machine/channel.ts';
import { folderWith } from '../support/files.ts';
import { eventually, machineWith, outputOf } from './support.ts';

describe.each(['auto', 'none'])('with isolation %s', (isolation) => {
  async function listening(handler = async () => {}) {
    const machine = await machineWith({ isolation });
    const channel = new Channel(machine);
    const notices = [];
    channel.on('step', (fields) => {
      notices.push(fields);
      return handler(machine, notices);
    });
    await channel.open();
    return { machine, channel, notices, notify: channel.command('step') };
  }

  test('delivers words and input intact, and leaves nothing behind', async () => {
    const { machine, channel, notices, notify } = await listening();
    const stdin = `${'é'.repeat(200_000)}\n`;
    const script = `${notify} 'a b' '' '%s\n'; ${notify} --stdin; ${channel.command('unknown')} x`;
    expect(await outputOf(machine, script, { stdin })).toBe('');
    await channel.close();
    expect(notices).toEqual([['a b', '', '%s\n'], [stdin]]);
    expect(readdirSync(machine.path('run'))).toEqual([]);
  });

  test('the client waits for the handler', async () => {
    const { machine, channel, notify } = await listening(async ({ workspace }) => {
      await setTimeout(50);
      writeFileSync(`${workspace}/a.txt`, 'framed');
    });
    expect(await outputOf(machine, `${notify}; cat a.txt`)).toBe('framed');
    await channel.close();
  });

  test('clients that overlap are all heard, even with the same process id', async () => {
    const { machine, channel, notices, notify } = await listening((_, all) => eventually(() => all).toHaveLength(4));
    await Promise.all(['a', 'b', 'c', 'd'].map((word) => machine.shell(`${notify} ${word}`, { timeoutMs: 40_000 })));
    await channel.close();
    expect(notices.flat().sort()).toEqual(['a', 'b', 'c', 'd']);
  });

  test("a handler's error frees the client and comes out of close", async () => {
    const { machine, channel, notify } = await listening(() => Promise.reject(new Error('disk full')));
    expect(await outputOf(machine, `${notify} && echo on`)).toBe('on\n');
    await expect(channel.close()).rejects.toThrow('disk full');
  });

  test('after closing, a client goes straight on, and the channel can open again', async () => {
    const { machine, channel, notices, notify } = await listening();
    await channel.close();
    expect(await machine.shell(`${notify} lost`, { timeoutMs: 30_000 })).toMatchObject({ exitCode: 0 });
    await channel.open();
    await machine.shell(`${notify} heard`);
    await channel.close();
    expect(notices).toEqual([['heard']]);
  });

  test('links and bad ids reach nothing outside', async () => {
    const { machine, channel, notices, notify } = await listening();
    const outside = folderWith({ 'x.req': 'step\0leaked\0' });
    for (const name of ['1.req', '1.ack']) symlinkSync(`${outside}/x.req`, machine.path('run', name));
    writeFileSync(machine.path('run', 'queue'), `1\n../../../..${outside}/x\n`);
    await machine.shell(`${notify} real`);
    await channel.close();
    expect(notices).toEqual([['real']]);
    expect(readFileSync(`${outside}/x.req`, 'utf8')).toBe('step\0leaked\0');
  });
});
