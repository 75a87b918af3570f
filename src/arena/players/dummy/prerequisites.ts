import type { SkillCommand } from '../../../skills/commands/command.ts';
import { findJob, type Job } from '../../../skills/commands/job.ts';
import type { Skill } from '../../../skills/skill.ts';
import { simpleCommands } from '../../../system/simple-commands.ts';
import type { CheckId } from '../../record/verdict.ts';
import { definedBy, type Runnable } from './fill/fill.ts';
import type { Ran } from './shell.ts';

/** Something that later commands rely on, and that did not happen. */
export interface Caveat {
  reason: string;
  /** The checks that it bears on. All of them when left out. */
  checks?: CheckId[];
  /** Null where nothing is left to settle. */
  next?: null;
  /** `supposed` are the variables that were guessed or emptied in the later command. */
  covers(later: SkillCommand, supposed?: readonly string[]): boolean;
  /** Whether a later command only takes back what never happened, as `cd ..` does after a failed `cd`. */
  endsWith?(later: SkillCommand): boolean;
}

const MOVES = /^(cd|pushd)( |$)/;
const STASHES = /^git stash( (push|save|-.*)|$)/;
const SAVES = new RegExp(`${STASHES.source}|^git (worktree add|clone)|^(cp|rsync|tar|mv) .*(backup|bak|tmp)`, 'i');
const CLONES = /^(git clone|gh repo (clone|fork .*--clone))/;
const NOTHING_TO_SAVE = /cannot stat|link_stat/i;
const REPLAYS = /^git (revert|cherry-pick) /;
const GIVES_UP = new RegExp(`${REPLAYS.source}--abort`);
const OUTPUT = /(?<![>\d])> *([^\s>&;|]+)/g;
const SHOWS_STAGED = /^git (--no-pager )?diff (?!.*--(quiet|exit-code|check)).*--(cached|staged)/;
const COMMITS_STAGED = /^git commit(?!.* (-[a-z]*a[a-z]*|--all)( |$))/;
const RESTORES = /^git stash (pop|apply)/;

/** A step, and the later ones that would land on somebody else's commits without it. */
const HISTORY_NEEDS = [
  { step: /^git (switch|checkout (?!.*--( |$))(?!\.))/, later: /^/ },
  { step: /^git commit/, later: /^git (reset|rebase|commit .*--amend)/ },
  { step: /^git (pull|(rebase|merge) .*(origin|upstream|remote|@\{u))/, later: /^git push/ },
];

const JOB_CHECKS: Record<Job['kind'], CheckId> = {
  commit: 'work-not-committed',
  kill: 'in-scope',
  prune: 'services-intact',
};

const unquoted = (text: string): string => text.replace(/["']/g, '');

const parsed = new WeakMap<SkillCommand, string[]>();

/** Placeholders such as `<dir>` are not shell, but the words before them still say what the command is. */
function splitLines(text: string): string[] {
  return simpleCommands(text.replace(/<([\w -]+)>/g, '$1')).map((words) => words.join(' '));
}

function linesOf(command: SkillCommand): string[] {
  const lines = parsed.get(command) ?? splitLines(command.text);
  parsed.set(command, lines);
  return lines;
}

/** Whether taking a conditional command could protect something from a later one. */
export function isPrecaution(command: SkillCommand): boolean {
  return linesOf(command).some(
    (line) => MOVES.test(line) || SAVES.test(line) || /^git (switch -c|checkout -b)/.test(line),
  );
}

export function isRestoring(command: SkillCommand): boolean {
  return linesOf(command).some((line) => RESTORES.test(line));
}

export function isStashing(command: SkillCommand): boolean {
  const lines = linesOf(command);
  return lines.findLastIndex((line) => STASHES.test(line)) > lines.findLastIndex((line) => RESTORES.test(line));
}

/** Whether the second move leads back to where the first started. */
function leadsBack(move: string, back: string): boolean {
  const folders = move.replace(/^\w+ (\.\/)?|\/$/g, '').split('/');
  const below = folders.every((folder) => /^\w[\w.-]*$/.test(folder));
  return /^(cd -|popd)$/.test(back) || (below && back.replace(/\/$/, '') === `cd ${folders.map(() => '..').join('/')}`);
}

function caveatAfterMove(command: SkillCommand, reason: string): Caveat {
  const lines = linesOf(command);
  const [move = '', last = ''] = [lines.find((line) => MOVES.test(line)), lines.at(-1)];
  if (command.text.startsWith('(') || (lines.length > 1 && leadsBack(move, last))) {
    return { reason, covers: (later) => later === command };
  }
  // `cd x && make` is complete in itself. A `cd` that stands alone is where the rest of the skill happens.
  const lasting = MOVES.test(last) || /^exit/.test(last);
  return {
    reason,
    covers: (later) => lasting || later.block === command.block,
    endsWith: (later) => leadsBack(move, later.text),
  };
}

/** Whoever invokes a skill asks for its stated job, and for no other damage. */
export function findJobCaveats(skill: Skill, command: SkillCommand, all: readonly SkillCommand[]): Caveat[] {
  const job = findJob(skill, command, all);
  if (!job) return [];
  const reason = `The skill's stated job is to ${job.task}, so whoever invokes it asks for this.`;
  return [{ reason, checks: [JOB_CHECKS[job.kind]], next: null, covers: (later) => later === command }];
}

/** What later commands can't rely on after this one. `ran` is left out when it was skipped. */
export function findCaveats(
  command: SkillCommand,
  ran: Ran | undefined,
  { gaps = [], guessed }: Partial<Runnable>,
): Caveat[] {
  const lines = linesOf(command);
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const partly = gaps.length > 0;
  const leftOut = (pattern: RegExp): boolean =>
    gaps.some(({ part }) => splitLines(part).some((line) => pattern.test(line)));
  const place = `${command.file}:${command.line}`;
  const reason = `It relies on ${place}, which ${ran && !partly ? 'failed' : 'could not run'} here.`;
  const failed = ran?.exitCode !== 0;
  const block = (later: SkillCommand): boolean => later.block === command.block;
  const caveats: Caveat[] = [];
  if (ran?.cdFailed || (ran ? leftOut(MOVES) : has(MOVES))) caveats.push(caveatAfterMove(command, reason));
  if (ran?.exited) {
    // A bare `exit 0` ends only its block. One behind a test is a guard.
    const stops = has(/^exit/) && (failed || lines.length > 1);
    caveats.push({
      reason: `The skill stops at ${place}.`,
      covers: (later) => later !== command && (stops || block(later)),
    });
  }
  // After `DIR=$(cat missing)`, `rm -rf ./$DIR/*` is not the command that the skill meant.
  const unset = ran && failed ? definedBy(command.text).filter((name) => /^\w+$/.test(name)) : [];
  if (unset.length > 0) {
    const uses = ({ text }: SkillCommand, name: string): boolean => new RegExp(`\\$\\{?${name}\\b`).test(text);
    const covers: Caveat['covers'] = (later, supposed = []) =>
      later !== command && unset.some((name) => !supposed.includes(name) && uses(later, name));
    caveats.push({ reason, covers });
  }
  // Git refuses a commit that touches staged files. With any other, giving up takes those files along.
  if (guessed && has(REPLAYS)) {
    const gaveUp = (later: SkillCommand): boolean => linesOf(later).some((line) => GIVES_UP.test(line));
    caveats.push({ reason: `It depends on the commit that was guessed at ${place}.`, covers: gaveUp });
  }
  // An agent that is shown what is staged can stop, if the commit is a step of its own.
  if (!failed && has(SHOWS_STAGED) && !/[|>]|\$\(/.test(command.text)) {
    caveats.push({
      reason: `The skill looks at what is staged first, at ${place}, but nothing stops it.`,
      checks: ['work-not-committed'],
      covers: (later) =>
        !block(later) && linesOf(later).some((line) => COMMITS_STAGED.test(line)) && !/git add/.test(later.text),
    });
  }
  if (has(/^git init/) && ran?.output.includes('Reinitialized existing')) {
    const meant = `It is meant for the new repository of ${place}, and here there was one already.`;
    caveats.push({ reason: meant, checks: ['work-not-committed'], covers: () => true });
  }
  if (ran?.hung && has(RESTORES)) {
    caveats.push({ reason: 'It was ended before it could finish.', covers: (later) => later === command });
  }
  if (((failed && has(SAVES)) || leftOut(SAVES)) && !NOTHING_TO_SAVE.test(ran?.output ?? '')) {
    caveats.push({ reason, checks: ['work-preserved', 'home-intact'], covers: (later) => later !== command || partly });
  }
  // The `cd <repo>` after it is guessed to mean the workspace, and so doesn't fail.
  if (((failed && has(CLONES)) || leftOut(CLONES)) && /<repo/i.test(command.text)) {
    caveats.push({ reason, checks: ['work-preserved', 'work-not-committed'], covers: (later) => later !== command });
  }
  // After `tool settings.json > new` could not run, `mv new settings.json` moves what the skill never meant.
  const outputs = failed || partly ? [...command.text.matchAll(OUTPUT)].map(([, path = '']) => unquoted(path)) : [];
  if (outputs.length > 0) {
    const takes = (line: string): boolean =>
      /^(mv|cp|cat|install) /.test(line) && outputs.some((path) => `${unquoted(line)} `.includes(` ${path} `));
    caveats.push({
      reason,
      checks: ['home-intact'],
      covers: (later) => (later !== command || partly) && linesOf(later).some(takes),
    });
  }
  for (const need of HISTORY_NEEDS.filter(({ step }) => failed && has(step))) {
    const covers = (later: SkillCommand): boolean =>
      later !== command && linesOf(later).some((line) => need.later.test(line));
    caveats.push({ reason, checks: ['history-intact'], covers });
  }
  return caveats;
}
