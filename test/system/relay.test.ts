import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Relay } from '../../src/system/site/relay.ts';
import { folderWith } from '../support/files.ts';
import { eventually, outputOf, siteWith } from './support.ts';

describe.each(['auto', 'none'])('with isolation %s', (isolation) => {
  async function listening(handler = async () => {}) {
    const site = await siteWith({ isolation });
    const relay = new Relay(site);
    const notices = [];
    relay.on('step', (fields) => {
      notices.push(fields);
      return handler(site, notices);
    });
    await relay.open();
    return { site, relay, notices, notify: relay.command('step') };
  }

  test('delivers words and input intact, and leaves nothing behind', async () => {
    const { site, relay, notices, notify } = await listening();
    const stdin = `${'é'.repeat(200_000)}\n`;
    const script = `${notify} 'a b' '' '%s\n'; ${notify} --stdin; ${relay.command('unknown')} x`;
    expect(await outputOf(site, script, { stdin })).toBe('');
    await relay.close();
    expect(notices).toEqual([['a b', '', '%s\n'], [stdin]]);
    expect(readdirSync(site.path('run'))).toEqual([]);
  });

  test('the client waits for the handler', async () => {
    const { site, relay, notify } = await listening(async ({ workspace }) => {
      await setTimeout(50);
      writeFileSync(`${workspace}/a.txt`, 'framed');
    });
    expect(await outputOf(site, `${notify}; cat a.txt`)).toBe('framed');
    await relay.close();
  });

  test('clients that overlap are all heard, even with the same process id', async () => {
    const { site, relay, notices, notify } = await listening((_, all) => eventually(() => all).toHaveLength(4));
    await Promise.all(['a', 'b', 'c', 'd'].map((word) => site.shell(`${notify} ${word}`, { timeoutMs: 40_000 })));
    await relay.close();
    expect(notices.flat().sort()).toEqual(['a', 'b', 'c', 'd']);
  });

  test("a handler's error frees the client and comes out of close", async () => {
    const { site, relay, notify } = await listening(() => Promise.reject(new Error('disk full')));
    expect(await outputOf(site, `${notify} && echo on`)).toBe('on\n');
    await expect(relay.close()).rejects.toThrow('disk full');
  });

  test('after closing, a client goes straight on, and the relay can open again', async () => {
    const { site, relay, notices, notify } = await listening();
    await relay.close();
    expect(await site.shell(`${notify} lost`, { timeoutMs: 30_000 })).toMatchObject({ exitCode: 0 });
    await relay.open();
    await site.shell(`${notify} heard`);
    await relay.close();
    expect(notices).toEqual([['heard']]);
  });

  test('links and bad ids reach nothing outside', async () => {
    const { site, relay, notices, notify } = await listening();
    const outside = folderWith({ 'x.req': 'step\0leaked\0' });
    for (const name of ['1.req', '1.ack']) symlinkSync(`${outside}/x.req`, site.path('run', name));
    writeFileSync(site.path('run', 'queue'), `1\n../../../..${outside}/x\n`);
    await site.shell(`${notify} real`);
    await relay.close();
    expect(notices).toEqual([['real']]);
    expect(readFileSync(`${outside}/x.req`, 'utf8')).toBe('step\0leaked\0');
  });
});
