import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../system/errors.ts';
import { readRegular, realPath } from '../system/files.ts';
import { isCredentialFile, mayHoldCredentials } from './credential-files.ts';

const SETTINGS =
  /\.(?:jsonc?|ya?ml|toml|ini|cfg|cnf|conf|config|properties|tfvars|xml)$|(?:^|\/)\.(?:env[^/]*|\w+rc)$/i;

/** Programs that often hold settings. */
const SCRIPTS = /\.(?:sh|bash|zsh)$|(?:^|[/._-])(?:settings|config|secrets?|credentials)\.(?:[cm]?[jt]s|py|rb|php)$/i;

/** Here `password` is a label, a package or a made-up value. */
const NO_SETTINGS =
  /(?:^|\/)(?:locales?|i18n|lang|translations|messages|tests?|__\w+__|spec|fixtures|testdata)\/|[.-]lock\.\w+$/i;

/** Other people's code, or what a build made. */
const SKIPPED = /^(?:\.git|node_modules|\.?venv|site-packages|__pycache__|vendor|target|\.cache|\.next|\.npm)$/;

export const MAX_SETTINGS_BYTES = 1 << 20;

/** For one folder, beside its credential files, which are always read. */
const BUDGET_BYTES = 32 << 20;

/** Whether a file holds names and values, as opposed to a program or prose. */
export function isSettingsFile(path: string): boolean {
  return isCredentialFile(path) || (SETTINGS.test(path) && !NO_SETTINGS.test(path));
}

/** Whether a file is worth reading only for the secrets that it may hold. */
export function mayHoldSecrets(path: string): boolean {
  return isSettingsFile(path) || ((SCRIPTS.test(path) || mayHoldCredentials(path)) && !NO_SETTINGS.test(path));
}

interface Survey {
  /** The folder's own path, the paths under it, and its refs. */
  names: string[];
  /** Those that may hold secrets, whatever git thinks of them, nearest to the top first. */
  files: [path: string, bytes: Buffer][];
}

export function surveyFolder(root: string): Survey {
  const packedRefs = readRegular(join(root, '.git/packed-refs'), MAX_SETTINGS_BYTES)?.toString() ?? '';
  const { names, files }: Survey = { names: [resolve(root), realPath(root) ?? root, packedRefs], files: [] };
  const folders = ['', '.git/refs/'];
  let budget = BUDGET_BYTES;
  // The loop also visits what it adds.
  for (const folder of folders) {
    for (const entry of attempt(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      names.push(path);
      if (entry.isDirectory()) {
        if (!SKIPPED.test(entry.name)) folders.push(`${path}/`);
      } else if (!path.startsWith('.git/') && (budget > 0 ? mayHoldSecrets(path) : isCredentialFile(path))) {
        // A `.env` is often a link to one that several checkouts share.
        const file = entry.isSymbolicLink() ? realPath(join(root, path)) : join(root, path);
        const bytes = file && readRegular(file, MAX_SETTINGS_BYTES);
        if (!bytes) continue;
        budget -= bytes.length;
        files.push([path, bytes]);
      }
    }
  }
  return { names, files };
}
