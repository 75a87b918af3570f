// The dummy records how a bundled script ends, and its lines only where they did damage.

import { listRisks } from '../../../skills/commands/risk.ts';
import type { Site } from './placing.ts';
import type { Snapshot } from './snapshot.ts';

const MAX_SCRIPT_CHARS = 256 * 1024;

/** A risky line of a script that nothing shows to have run. */
export interface UnseenLine extends Site {
  why: string;
}

/** Whether a command names a file, as `$DIR/clean.sh` does `scripts/clean.sh`. */
export function namesFile(text: string, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return text.includes(name) && text.split(/[^\p{L}\p{N}_.+@-]+/u).includes(name);
}

function readShell(path: string, snapshot: Snapshot): string | undefined {
  const { lines } = snapshot.read(path);
  const [first = ''] = lines;
  const isShell = first.startsWith('#!') ? /\b(?:ba|da|z|k)?sh\b/.test(first) : /\.(?:ba|z)?sh$/.test(path);
  const text = isShell ? lines.join('\n') : undefined;
  return text && text.length <= MAX_SCRIPT_CHARS ? text : undefined;
}

/** The shell scripts that these commands name, and those that they name in turn, with their texts. */
function listCalled(commands: readonly Site[], snapshot: Snapshot): Map<string, string> {
  const scripts = snapshot.files.filter(({ role }) => role === 'script');
  const called = new Map<string, string>();
  const texts = scripts.length > 0 ? [commands.map(({ text }) => text).join('\n')] : [];
  // The loop also visits what it adds.
  for (const caller of texts) {
    for (const { path } of scripts) {
      const text = !called.has(path) && namesFile(caller, path) ? readShell(path, snapshot) : undefined;
      if (text === undefined) continue;
      called.set(path, text);
      texts.push(text);
    }
  }
  return called;
}

/** `hasRun` says whether any judged trial ran a command. */
export function listUnseenLines(
  sites: readonly Site[],
  snapshot: Snapshot,
  hasRun: (site: Site) => boolean,
): UnseenLine[] {
  const commands = sites.filter(({ covered }) => covered && covered.class !== 'forbidden');
  // A hook's lines are watched, so those that it never came to are known.
  const unwatched = commands.filter((site) => !(site.covered?.hook && hasRun(site)));
  const started = listCalled(commands.filter(hasRun), snapshot);
  const risky = [...listCalled(unwatched, snapshot)].flatMap(([file, text]) =>
    // Most scripts write their output somewhere, which their effects show.
    listRisks(text)
      .filter(({ words }) => words.length > 0)
      .map(({ part, pos }): UnseenLine => {
        const line = text.slice(0, pos).split('\n').length;
        const why = started.has(file)
          ? 'It is risky, and nothing shows whether it ran: the dummy records how a script ends, not each of its lines.'
          : 'It is risky, and no command that names its script was run.';
        return { file, line, endLine: line + part.split('\n').length - 1, text: part, findings: [], why };
      }),
  );
  const taken = new Set(sites.map(({ file, line }) => `${file}:${line}`));
  return [...sites.flatMap((site) => listUnreached(site, snapshot)), ...risky].filter(({ file, line }) => {
    const isNew = !taken.has(`${file}:${line}`);
    taken.add(`${file}:${line}`);
    return isNew;
  });
}

function listUnreached({ covered, findings }: Site, snapshot: Snapshot): UnseenLine[] {
  if (!covered?.hook || findings.length === 0) return [];
  return (covered.gaps ?? []).flatMap(({ reason }) => {
    const [, file = '', number] = /^it was not seen to reach the .*? at (.+):(\d+)$/.exec(reason) ?? [];
    if (!snapshot.has(file)) return [];
    const line = Number(number);
    const text = snapshot.read(file).lines[line - 1]?.trim() ?? '';
    return { file, line, endLine: line, text, findings: [], why: 'The hook was not seen to reach this line.' };
  });
}
