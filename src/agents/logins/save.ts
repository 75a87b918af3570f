import { chownSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readUserJson } from '../user-files.ts';
import { type Contents, findTokens, isSame, pickOwn, type StoredLogin, type Tokens } from './stored.ts';

/**
 * Puts `renewed` in the user's file, if that still holds the tokens that were `spent` for it. Otherwise the user has
 * logged in or out meanwhile, and that stands. False when the file can't be read just now.
 */
export function saveRenewed(login: StoredLogin, spent: Tokens, renewed: Contents): boolean {
  const current = readUserJson(login.file);
  if (!current) return false;
  if (!isSame(findTokens(login, current), spent)) return true;
  replaceFile(realpathSync(login.file), JSON.stringify({ ...current, ...pickOwn(login, renewed) }, null, 2));
  return true;
}

function replaceFile(file: string, text: string): void {
  const { mode, uid, gid } = statSync(file);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode, flush: true });
    chownSync(draft, uid, gid);
    renameSync(draft, file);
  } catch {
    // A file that is mounted into a container can't be renamed over, and a full disk has no room for a second.
    rmSync(draft, { force: true });
    writeFileSync(file, text, { flush: true });
  }
}
