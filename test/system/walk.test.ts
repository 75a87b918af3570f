import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { copyInto } from '../../src/system/copy.ts';
import { MAX_FILE_BYTES, Walker } from '../../src/system/frames/walk.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { folderWith } from '../support/files.ts';

const sh = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd });

/** Long enough for the walker to trust a file's times, so that the test goes through its cache. */
const settle = () => setTimeout(50);

test('describes every kind of entry, follows no link, and leaves out .git and skipped folders', () => {
  const root = folderWith({ 'a/b\nc é': 'text', run: '#!', '.git/HEAD': '', 'a/.git': '', 'deps/x': '' });
  sh(root, 'mkfifo fifo; ln -s a link; mkdir empty');
  expect(Object.fromEntries(new Walker(root, new Set(['deps'])).walk())).toEqual({
    'a/b\nc é': { kind: 'file', hash: sha256('text') },
    run: { kind: 'executable', hash: sha256('#!') },
    link: { kind: 'link', hash: sha256('a') },
    fifo: { kind: 'other', hash: sha256('') },
  });
});

test('sees an edit that keeps the size and the modification time', async () => {
  const root = folderWith({ file: 'one', twin: '' });
  sh(root, 'touch -r file twin');
  await settle();
  const walker = new Walker(root);
  walker.walk();
  sh(root, 'printf two >file; touch -r twin file; chmod +x twin');
  expect(Object.fromEntries(walker.walk())).toMatchObject({
    file: { hash: sha256('two') },
    twin: { kind: 'executable' },
  });
});

test('sees entries come and go in a folder whose modification time is set back', async () => {
  const root = folderWith({ 'a/old': '', twin: '' });
  sh(root, 'touch -r a twin');
  await settle();
  const walker = new Walker(root);
  walker.walk();
  sh(root, 'mv a/old a/new; touch -r twin a');
  expect([...walker.walk().keys()].sort()).toEqual(['a/new', 'twin']);
});

test('a walker for a copy starts from the same files and then goes its own way', async () => {
  const [from, to] = [folderWith({ 'w/file': 'one' }), folderWith()];
  const walker = new Walker(`${from}/w`);
  const first = walker.walk();
  await copyInto([`${from}/w`], to);
  await settle();
  const copy = walker.forCopy(`${to}/w`);
  expect(copy.walk()).toEqual(first);
  sh(`${to}/w`, `printf two >file; touch -r ${from}/w/file file`);
  expect(copy.walk().get('file').hash).toBe(sha256('two'));
  expect(walker.walk()).toEqual(first);
});

test('a huge file that grows has changed', () => {
  const root = folderWith({ big: '' });
  const walker = new Walker(root);
  const hashAt = (size) => {
    truncateSync(`${root}/big`, size);
    return walker.walk().get('big').hash;
  };
  expect(hashAt(MAX_FILE_BYTES + 1)).not.toBe(hashAt(MAX_FILE_BYTES + 2));
});

test.each(['rm -r w', 'mv w other; ln -s other w'])('after `%s` there are no files', (script) => {
  const root = folderWith({ 'w/file': '' });
  const walker = new Walker(`${root}/w`);
  expect(walker.walk().size).toBe(1);
  sh(root, script);
  expect(walker.walk().size).toBe(0);
});
