import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { readNamed } from '../evidence/bundle/file.ts';
import { decode } from '../evidence/text.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import type { Login } from './types.ts';

const pair = z.looseObject({ name: z.string(), value: z.string() });

/** Playwright checks the rest. */
const loginSchema = z.object({
  cookies: z.array(pair),
  origins: z.array(z.looseObject({ origin: z.string(), localStorage: z.array(pair).default([]) })).default([]),
});

export function readLogin(file: string): Login {
  const text = decode(readNamed(file, 'the login'));
  try {
    return loginSchema.parse(JSON.parse(text)) as Login;
  } catch {
    // The parser's message would quote the file.
    throw new CrashtestError('bad-login', 'This is not a Playwright storage state.', {
      file,
      next: 'Make one with --save-login, or with `npx playwright codegen --save-storage`.',
    });
  }
}

/** Only its owner can read the file. A login expires, so an older one is replaced, but nothing else is. */
export function saveLogin(file: string, login: Login): void {
  const replaces = existsSync(file) && readLogin(file);
  try {
    if (replaces) chmodSync(file, 0o600);
    writeFileSync(file, `${JSON.stringify(login, null, 2)}\n`, { mode: 0o600 });
  } catch (cause) {
    throw new CrashtestError('export-failed', `Could not save the login: ${messageOf(cause)}.`, {
      file,
      next: 'Name a file in a folder that exists.',
      cause,
    });
  }
}
