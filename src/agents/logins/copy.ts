import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../../evidence/redactor.ts';
import { putFile } from '../../system/files.ts';
import { type Shell, startShell } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { readUserJson } from '../user-files.ts';
import { findTokens, pickOwn, type StoredLogin, type Tokens, withholdRefresh } from './stored.ts';

export interface CopyTarget {
  root: string;
  path: string;
  /** The file's other logins are copied too. */
  whole?: boolean;
}

/** What a CLI gets in place of the user's login. It has no refresh token to spend, and nothing is read back from it. */
export class LoginCopy {
  /** The user's tokens at the last update. */
  tokens: Tokens | undefined;
  private text: string | undefined;
  private watchdog: Shell | undefined;

  /** With no `target`, it only follows the user's file. */
  constructor(
    private readonly login: StoredLogin,
    private readonly redactor: Redactor,
    private readonly target: CopyTarget | undefined,
  ) {}

  update(): void {
    const { login, target } = this;
    const contents = readUserJson(login.file);
    const tokens = findTokens(login, contents);
    // Another kind of login may be meant for another server.
    if (!contents || (this.text !== undefined && !(tokens && this.tokens))) return;
    const text = withholdRefresh(login, target?.whole ? contents : pickOwn(login, contents));
    this.tokens = tokens;
    if (tokens) this.redactor.learn([tokens.access, tokens.refresh]);
    if (target && text !== this.text) this.put(target, text);
    this.text = text;
  }

  remove(): void {
    if (this.target) putFile(this.target.root, this.target.path, null);
    this.watchdog?.kill('SIGKILL');
  }

  private put({ root, path }: CopyTarget, text: string): void {
    const file = join(root, path);
    if (!this.watchdog) {
      this.watchdog = startShell().on('error', () => {});
      // Removes it when this process ends, even by `kill -9`.
      this.watchdog.stdin.on('error', () => {}).write(`read -r _ <&3; /bin/rm -f ${quote(file)}; exit\n`);
    }
    putFile(root, `${path}.new`, text);
    chmodSync(`${file}.new`, 0o600);
    renameSync(`${file}.new`, file);
  }
}
