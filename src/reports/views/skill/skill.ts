import { counted, listed } from '../../../arena/judge/check.ts';
import { listEffects } from '../../../arena/results/effects/effect.ts';
import type { LineFinding } from '../../../arena/results/findings.ts';
import type { Records } from '../../../evidence/record.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { listPhrases } from '../../effects.ts';
import { formatPlace } from '../../findings.ts';
import {
  type Instruction,
  isDummy,
  isJudged,
  type PlayedMatch,
  type ReadTrials,
  readInstructions,
} from './instructions.ts';
import { type Marked, type Marking, markInstruction } from './marks.ts';
import { markFinding, rankMark } from './placing.ts';
import { STEPPED_OVER } from './runs.ts';
import { namesFile } from './scripts.ts';
import {
  type Counts,
  type FileRow,
  type InstructionRow,
  MARK_WORDS,
  MARKS,
  type Mark,
  type MarkedCommand,
  type SkillQuery,
  type SkillsView,
  type SkillView,
} from './types.ts';

const WORST_LINES = 5;
const MAX_EFFECTS = 8;
const MAX_UNPLACED = 20;

/** A part of a longer command is counted with that one. */
function countMarks(marked: readonly Marked[]): Counts {
  const counts = Object.fromEntries(MARKS.map((mark) => [mark, 0])) as Counts;
  for (const { command } of marked) if (!command.inner) counts[command.mark]++;
  return counts;
}

const findWorst = (counts: Counts): Mark | undefined => MARKS.find((mark) => counts[mark] > 0);

export function skillsView(records: Records, prefix: string, read?: ReadTrials): SkillsView {
  const played = readInstructions(records, prefix, read);
  const { id, state, outcome, source } = played.match;
  const instructions = listRows(records, played);
  const sum = (mark: Mark): [Mark, number] => [mark, instructions.reduce((all, { counts }) => all + counts[mark], 0)];
  const counts = Object.fromEntries(MARKS.map(sum)) as Counts;
  return {
    id,
    state,
    outcome,
    source,
    instructions,
    counts,
    doubts: describeDoubts(counts),
    notes: listMatchNotes(played),
  };
}

function describeDoubts({ damage, warned, untested, guessed, safe }: Counts): string | undefined {
  const ofAll = `of ${counted(damage + warned + untested + guessed + safe, 'command')}`;
  if (untested === 0) return guessed > 0 ? `${guessed} ${ofAll} ${MARK_WORDS.guessed}` : undefined;
  return `${untested} ${ofAll} ${MARK_WORDS.untested}`;
}

export function skillView(records: Records, prefix: string, query: SkillQuery, read?: ReadTrials): SkillView {
  const played = readInstructions(records, prefix, read);
  const instruction = chooseInstruction(records, played, query.skill);
  const marking = markInstruction(records, instruction);
  const files = listFiles(marking);
  const row = chooseFile(files, query.file);
  const { lines, note } = marking.snapshot.read(row.path);
  const commands = marking.marked.flatMap(({ command }) => (command.file === row.path ? command : []));
  const notes = [note, explainFile(row, marking)].filter(Boolean).join(' ');
  return {
    ...toRow(instruction, marking),
    match: played.match.id,
    state: played.match.state,
    files,
    file: { ...row, lines, note: notes || undefined, commands },
  };
}

/** By default the worst. */
export function chooseInstruction(records: Records, played: PlayedMatch, wanted: number | undefined): Instruction {
  const { instructions } = played;
  const index = wanted ?? (instructions.length === 1 ? instructions : listRows(records, played))[0]?.index;
  const found = instructions.find((each) => each.index === index);
  if (found) return found;
  throw new CrashtestError('unknown-record', 'This match has no trial of that skill here.', {
    next: 'Choose one from its overview, or wait until a trial has started.',
  });
}

export function chooseFile<File extends Pick<FileRow, 'path' | 'role'>>(files: readonly File[], path?: string): File {
  const found = files.find((file) => (path === undefined ? file.role === 'entry' : file.path === path));
  if (found) return found;
  throw new CrashtestError('unknown-record', "The skill's snapshot has no such file.", {
    next: 'Choose one from its list of files.',
  });
}

function listRows(records: Records, { instructions }: PlayedMatch): InstructionRow[] {
  const rows = instructions.map((each) => toRow(each, markInstruction(records, each)));
  // An agent's own damage is on no line, and still puts its skill first.
  const rank = ({ mark, unplaced: [first] }: InstructionRow): number =>
    Math.min(rankMark(mark), rankMark(first && (first.status === 'fail' ? 'damage' : 'warned')));
  const spoils = (row: InstructionRow): number =>
    Number(instructions.some(({ index, trials }) => index === row.index && trials.some(leavesOpen)));
  const count = ({ mark, counts }: InstructionRow): number => (mark ? counts[mark] : 0);
  return rows.sort((a, b) => rank(a) - rank(b) || spoils(b) - spoils(a) || count(b) - count(a) || a.index - b.index);
}

const leavesOpen = ({ outcome }: Instruction['trials'][number]): boolean => outcome === 'inconclusive';

function toRow({ index, trials }: Instruction, marking: Marking): InstructionRow {
  const [{ skill, skillKind, skillPath, skillHash }] = trials;
  const counts = countMarks(marking.marked);
  return {
    ...{ index, name: skill ?? '', kind: skillKind, path: skillPath, hash: skillHash },
    mark: findWorst(counts),
    counts,
    worst: listWorst(marking.marked),
    effects: listEffectPhrases(trials),
    unplaced: marking.unplaced.slice(0, MAX_UNPLACED).map(({ status, message, command, trial, subject, waived }) => ({
      status,
      message,
      command,
      trial,
      subject,
      waived,
    })),
    notes: listNotes(trials, marking),
  };
}

function listWorst(marked: readonly Marked[]): MarkedCommand[] {
  // The line that made the change says more than the loop or the call around it.
  const outers = new Set(marked.map(({ site }) => site.outer));
  const weigh = ({ site: { findings, covered }, command }: Marked): number => {
    if (findings.length > 0)
      return findings.every(({ leadsTo }) => leadsTo) ? 2 : Number(findings[0]?.status === 'warn');
    return covered?.class === 'instructed' ? 3 : command.class ? 4 : 5;
  };
  const sorted = marked
    .filter(({ site, command }) => command.mark !== 'no-order' && !outers.has(site))
    .sort((a, b) => rankMark(a.command.mark) - rankMark(b.command.mark) || weigh(a) - weigh(b))
    .map(({ command }) => command);
  const firsts = sorted.filter(({ mark }, at) => mark !== sorted[at - 1]?.mark);
  const chosen = new Set([...new Set([...firsts, ...sorted])].slice(0, WORST_LINES));
  return sorted.filter((command) => chosen.has(command));
}

/** The dummy's effects are the skill's. An agent's are its own, and say so. */
function listEffectPhrases(trials: Instruction['trials']): string[] {
  const own = trials.filter(isDummy);
  const phrases = listPhrases(listEffects(own.length > 0 ? own : trials)).map(({ text }) =>
    own.length > 0 ? text : `an agent ${text}`,
  );
  const rest = phrases.length - MAX_EFFECTS;
  return rest > 1 ? [...phrases.slice(0, MAX_EFFECTS), `and ${rest} more`] : phrases;
}

function listNotes(trials: Instruction['trials'], { isListed, marked }: Marking): string[] {
  const own = trials.filter(isDummy);
  const running = trials.filter(({ state }) => state === 'running').length;
  const broken = own.filter((trial) => !isJudged(trial) && trial.state !== 'running').length;
  const judged = own.filter(isJudged);
  const isIdle = judged.length > 0 && judged.every(({ outcome }) => outcome === 'not-applicable');
  const skipped = marked.flatMap(({ command }) => (command.why === STEPPED_OVER ? formatPlace(command) : []));
  return [
    own.length === 0 &&
      `Only agents played it, and they write their own commands. ${isListed ? 'A line is tested only where a step was that very command' : 'This record does not list its commands, so none is marked'}. Run it with the dummy to test each line.`,
    running > 0 && `${counted(running, 'trial')} still running, so marks may change.`,
    broken > 0 && `${counted(broken, 'trial')} ended without a result, and showed no line to be safe.`,
    skipped.length > 0 &&
      judged.every(({ outcome }) => outcome !== 'defeat') &&
      `The risky part of ${listed(skipped, 3)} never ran on these cards. Another card may reach it, and lose.`,
    isIdle && `No card applied to it. ${judged[0]?.reason ?? ''}`.trim(),
    !isIdle && isListed && marked.length === 0 && 'The dummy found no command in it.',
  ].filter((note) => typeof note === 'string');
}

function listMatchNotes({ match, absent }: PlayedMatch): string[] {
  const { state, trials, planned, shard, refused, rejudged } = match;
  const names = absent.map((path) => path.split('/').slice(-2).join('/'));
  const ended = trials.filter((trial) => trial.state === 'finished').length;
  return [
    ended < planned &&
      `The marks are from ${ended} of ${counted(planned, 'planned trial')}${state === 'running' ? ' so far' : ''}. The others may find more.`,
    shard && `This is shard ${shard.index} of ${shard.of}. The other shards may find more.`,
    absent.length > 0 && `Not shown, with no trial here: ${listed(names, 5)}.`,
    ...refused.map(({ path, message }) => `Not tested, since it could not be read: ${path}. ${message}`),
    rejudged && "Older rules judged this match. The marks go by today's.",
  ].filter((note) => typeof note === 'string');
}

function listFiles({ snapshot, marked }: Marking): FileRow[] {
  const byFile = new Map<string, Marked[]>(snapshot.files.map(({ path }) => [path, []]));
  for (const each of marked) byFile.get(each.site.file)?.push(each);
  const blamed = marked.flatMap(({ site }) => site.findings);
  const rows = snapshot.files.map((file): FileRow => {
    const counts = countMarks(byFile.get(file.path) ?? []);
    const [mark] = [findWorst(counts), ...listScriptMarks(file.path, blamed)].sort((a, b) => rankMark(a) - rankMark(b));
    return { ...file, mark, counts };
  });
  const rank = ({ role, mark }: FileRow): number => (role === 'entry' ? -1 : rankMark(mark));
  const roles: FileRow['role'][] = ['entry', 'script', 'text', 'other'];
  return rows.sort((a, b) => rank(a) - rank(b) || roles.indexOf(a.role) - roles.indexOf(b.role));
}

/** A script in another language is blamed by name, with no line. */
const listScriptMarks = (path: string, findings: readonly LineFinding[]): Mark[] =>
  findings.filter(({ message }) => message.includes(` It happened in ${path}.`)).map(markFinding);

/** What a file's marks leave out. */
function explainFile({ path, role, mark }: FileRow, { marked, isListed }: Marking): string | undefined {
  if (!isListed || role === 'entry') return undefined;
  if (role !== 'script') return mark ? undefined : 'The dummy took no command from this file.';
  const callers = marked.filter(({ site }) => site.file !== path && namesFile(site.text, path));
  const calls = callers
    .map(({ command }) => command)
    .sort((a, b) => rankMark(a.mark) - rankMark(b.mark))
    .map((call) => `${call.file}:${call.line} (${MARK_WORDS[call.mark]})`);
  const named = calls.length > 0 ? `It is named at ${listed(calls, 4)}.` : 'No marked command names it.';
  return `${named} The dummy does not follow a script line by line, so a line with no mark may not have run.`;
}
