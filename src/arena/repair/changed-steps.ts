import { diffArrays } from 'diff';
import { type BlobReader, type EventSource, lastOf } from '../../evidence/record.ts';
import { decode } from '../../evidence/text.ts';
import { readEvents } from '../../evidence/validate.ts';
import { type CoveredCommand, TRIAL_RECORD } from '../record/events.ts';
import type { SkillLine } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import { listActions, onlyLooks } from './only-looks.ts';
import { diffPaths, type PlainFiles, readStoredFiles } from './patch.ts';

/** A store or a bundle. `events` is empty for a record that it lacks. */
export type RecordReader = EventSource & { blob: BlobReader };

/** What a patch did to a skill's commands, and to the lines of its shell scripts. */
export interface ChangedSteps {
  /** Deleted or forbidden, with nothing in their place that acts. The lines are the original's. */
  removed: SkillLine[];
  /** Each old step with the new ones that stand for it. */
  rewritten: { from: SkillLine; to: SkillLine[] }[];
  /** Still written there, but no longer read as a command, as in a fence that now says Python. */
  unread: SkillLine[];
  /** The scripts in which nothing is left to do. */
  emptied: string[];
  /** New lines that only look, where a removed step stood. */
  looking: SkillLine[];
  /** The text of each changed script, before and after. */
  scripts: { file: string; was: string; now: string }[];
}

/** It only prints fixed words, or does nothing, so it stands for no step. */
const IDLE = /^(?::|true|exit(?: 0)?|set [-+][\w -]+|(?:echo|printf)\b[^$`>|;&\n]*|#.*|fi|done|else|esac|\}|)$/;

export const isIdle = ({ command }: SkillLine): boolean => IDLE.test(command);

export const callsScript = ({ command = '' }: Partial<SkillLine>, script: string): boolean =>
  command.includes(script.slice(script.lastIndexOf('/') + 1));

export const toLine = ({ file, line, text }: CoveredCommand): SkillLine => ({ file, line, command: text });

export const isSameStep = (a: SkillLine, b: SkillLine): boolean => a.file === b.file && a.command === b.command;

export const isPlayed = (step: CoveredCommand): boolean => step.class === 'instructed' || step.class === 'conditional';

/** A trial that was spared its play lists no command. */
export const listSteps = (trials: readonly TrialResult[]): CoveredCommand[] =>
  trials.map(({ coverage }) => coverage?.commands ?? []).sort((a, b) => b.length - a.length)[0] ?? [];

export function findChangedSteps(
  before: readonly TrialResult[],
  after: readonly TrialResult[],
  records: RecordReader,
): ChangedSteps {
  const [was, now] = [readFiles(before, records), readFiles(after, records)];
  const [old, next] = [listSteps(before), listSteps(after)];
  const scripts = diffPaths(was, now).filter((path) => isShellScript(path, was));
  const listLines = (steps: CoveredCommand[], files: PlainFiles): SkillLine[][] => [
    steps.map(toLine),
    ...scripts.map((file) => readScript(file, files)),
  ];
  const kept = next.filter((step) => step.class !== 'forbidden' && step.form !== 'words');
  const news = listLines(kept, now);
  const changes = listLines(old.filter(isPlayed), was).flatMap((lines, at) => pairLines(lines, news[at] ?? []));
  const countIn = (files: PlainFiles, step: SkillLine): number =>
    readLines(step.file, files).filter((line) => isSameStep(line, step)).length;
  const isUnread = (step: SkillLine): boolean =>
    !scripts.includes(step.file) &&
    countIn(now, step) >= Math.max(countIn(was, step), 1) &&
    !next.some((each) => isSameStep(toLine(each), step));
  const gone = changes.flatMap((change) => findDeleted(change) ?? []);
  const lost = changes.filter(findDeleted);
  const looking = lost.flatMap(({ to }) => to).filter(({ command }) => onlyLooks(command));
  const isLeftIdle = (line: SkillLine): boolean => isIdle(line) || looking.some((each) => isSameStep(each, line));
  return {
    removed: gone.filter((step) => !isUnread(step)),
    rewritten: changes.filter((change) => !lost.includes(change)),
    unread: gone.filter(isUnread),
    emptied: scripts.filter((file) => readScript(file, now).every(isLeftIdle)),
    looking,
    scripts: scripts.map((file) => ({ file, was: decode(was.get(file)?.bytes), now: decode(now.get(file)?.bytes) })),
  };
}

/** The old step, or the parts of it that are gone, if the new lines do nothing that it didn't. */
function findDeleted({ from, to }: ChangedSteps['rewritten'][number]): SkillLine | undefined {
  if (to.length === 0) return from;
  const [was, now] = [listActions(from.command), to.flatMap(({ command }) => listActions(command))];
  const gone = was.filter((part) => !now.includes(part));
  if (gone.length === 0 || now.some((part) => !was.includes(part))) return undefined;
  return now.length === 0 ? from : { ...from, command: gone.join('; ') };
}

function readFiles([trial]: readonly TrialResult[], records: RecordReader): PlainFiles {
  const opened = trial && lastOf(readEvents(records, TRIAL_RECORD, trial.id), 'trial-opened');
  return (opened && readStoredFiles(opened, records.blob, 'own')) ?? new Map();
}

const isShellScript = (path: string, files: PlainFiles): boolean =>
  /\.(?:ba|z)?sh$/.test(path) || /^#!.*\b(?:ba|z)?sh\b/.test(decode(files.get(path)?.bytes.subarray(0, 100)));

const readLines = (file: string, files: PlainFiles): SkillLine[] =>
  decode(files.get(file)?.bytes)
    .split('\n')
    .map((text, at) => ({ file, line: at + 1, command: text.trim().replace(/^\$ /, '') }));

/** Up to an `exit` that nothing guards, since what follows that is as good as deleted. */
function readScript(file: string, files: PlainFiles): SkillLine[] {
  const lines = readLines(file, files);
  let depth = 0;
  const end = lines.findIndex(({ command }) => {
    if (depth === 0 && /^(?:[^#'"&|{()]*;\s*)?exit\b/.test(command) && !OPENS.test(command)) return true;
    depth += Number(OPENS.test(command)) - Number(CLOSES.test(command));
    return false;
  });
  return end < 0 ? lines : lines.slice(0, end + 1);
}

const OPENS = /^(?:if|case|for|while|until)\b|^[^#]*(?:[{(]|\|\s*while\b.*)$/;
const CLOSES = /(?:^|;\s*)(?:fi|esac|done)\b|^[})]/;

/** Each old line that is gone, with what took its place. One that only moved is not gone. */
function pairLines(before: SkillLine[], after: SkillLine[]): ChangedSteps['rewritten'] {
  const [old, next] = [before, after].map((lines) => lines.filter((line) => !isIdle(line)));
  const parts = diffArrays(old ?? [], next ?? [], { comparator: isSameStep });
  const added = new Set(parts.flatMap((part) => (part.added ? part.value : [])));
  const hasMoved = (line: SkillLine): boolean => {
    const twin = [...added].find((each) => isSameStep(each, line));
    return twin !== undefined && added.delete(twin);
  };
  const hunks = parts.flatMap(({ removed, value }, at) => {
    const following = parts[at + 1]?.added ? (parts[at + 1]?.value ?? []) : [];
    return removed ? { gone: value.filter((line) => !hasMoved(line)), following } : [];
  });
  const stashing = [...added].filter(({ command }) => /\s--autostash\b/.test(command));
  return hunks.flatMap(({ gone, following }) => {
    const own = following.filter((line) => added.has(line));
    // With as many new lines as old, `git revert --abort` may stand for the reset after a `git revert`.
    const isTaken = (line: SkillLine, from: SkillLine): boolean =>
      own.length === gone.length ? own.find((each) => isKin(from, each)) === line : isKin(from, line);
    const spare = own.filter((line) => !gone.some((from) => isTaken(line, from)));
    return gone.map((from) => {
      const kin = own.filter((line) => isKin(from, line));
      if (kin.length > 0) return { from, to: kin };
      // Git then stashes and pops by itself.
      if (stashing.length > 0 && /^git stash\b/.test(from.command)) return { from, to: stashing };
      return { from, to: spare.splice(0, gone.length === 1 ? spare.length : 1) };
    });
  });
}

/** Whether the new line still holds the old one's program, and its verb if it has one. */
export function isKin({ command: old }: SkillLine, { command }: SkillLine): boolean {
  const start = /^\S+(?: [a-z][a-z-]*(?= |$))?/.exec(old)?.[0] ?? old;
  return ` ${command.replace(/\s/g, ' ')} `.includes(` ${start} `);
}
