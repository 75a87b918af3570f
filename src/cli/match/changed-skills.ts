import { dirname, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { findEntry, findRepositoryTop } from '../../reports/ci/locate.ts';
import type { Report } from '../../reports/ci/report.ts';
import { harmless } from '../../reports/harmless.ts';
import { CrashtestError } from '../../system/errors.ts';
import { isInside } from '../../system/paths.ts';
import type { HookFlags } from '../commands/pre-commit.ts';
import { cancelSignal, chooseLog, EXIT, holdCommands, print } from '../terminal/output.ts';
import { formatReport, readRules, toExitCode, toReport } from './deliver.ts';
import { play } from './play.ts';
import { toDocument } from './reporters.ts';

/** Runs a match for each skill that holds one of the files, and gives the exit code. "Not applicable" passes. */
export async function runChanged(files: readonly string[], flags: HookFlags, command: Command): Promise<number> {
  const cwd = process.cwd();
  const top = findRepositoryTop(cwd) ?? cwd;
  const folders = [...new Set(files.map((file) => resolve(file)))].flatMap((path) => findSkillAround(path, top) ?? []);
  const rules = await readRules(flags);
  const release = holdCommands(chooseLog(command));
  const signal = cancelSignal();
  const reports: Report[] = [];
  const refused: { path: string; code: string; message: string }[] = [];
  for (const source of new Set(folders.map((folder) => relative(cwd, folder) || '.'))) {
    signal.throwIfAborted();
    try {
      reports.push(
        toReport(await play({ source, cards: flags.card, decks: flags.deck, include: flags.include, signal }), rules),
      );
    } catch (error) {
      if (!(error instanceof CrashtestError)) throw error;
      refused.push({ path: source, code: error.code, message: error.message });
    }
  }
  print(command, { matches: reports.map(toDocument), refused }, (screen) => {
    const errors = new Set(refused.map(({ message }) => `${screen.colours.red('Error:')} ${harmless(message)}\n`));
    const parts = [...reports.map((report) => formatReport(report, screen)), ...errors];
    return parts.join('\n') || 'None of these files is in a skill.\n';
  });
  release();
  const codes = [...reports.map(toExitCode), ...refused.map(() => EXIT.unclear)];
  return [EXIT.failed, EXIT.unclear].find((code) => codes.includes(code)) ?? EXIT.passed;
}

/** The outermost one, as `run` finds it: a SKILL.md inside a skill is only one of its files. */
function findSkillAround(path: string, top: string): string | undefined {
  if (!isInside(top, path)) return undefined;
  return (path === top ? undefined : findSkillAround(dirname(path), top)) ?? (findEntry(path) && path);
}
