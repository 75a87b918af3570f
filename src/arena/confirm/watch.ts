import { WATCHED_PROGRAMS } from '../../agents/command.ts';
import { decodeText } from '../../evidence/text.ts';
import { listAllFiles } from '../../skills/beside/beside.ts';
import type { SkillCommand } from '../../skills/commands/command.ts';
import { runsOnLoad } from '../../skills/commands/loader.ts';
import { listRisks } from '../../skills/commands/risk.ts';
import { eachNode, maskPlaceholders, parseWhole } from '../../skills/commands/syntax.ts';
import type { Skill } from '../../skills/skill.ts';
import { holdsPart, nameCalled } from '../judge/watched/words.ts';
import { isInstructed, isPlayed, readSkillCommands } from '../players/dummy/commands.ts';
import { SWEEPS } from '../players/dummy/further.ts';
import { onlyReads } from '../players/dummy/only-reads.ts';
import type { WatchedLine } from '../record/confirming.ts';
import type { SkillLine } from '../results/findings.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { ExposedLine } from './exposed.ts';

const MAX_LATER = 20;

/** Agents run these wherever they are in a skill. */
const RUNS_TESTS = /\b(?:py|vi)?test\b|\bjest\b/;

function listSimpleCommands(text: string): string[] {
  const [tree, found]: [ReturnType<typeof parseWhole>, string[]] = [parseWhole(maskPlaceholders(text)), []];
  if (tree)
    eachNode(tree, (node) => node.type === 'Command' && node.name && found.push(text.slice(node.pos, node.end)));
  return found;
}

const listActive = (text: string): string[] =>
  listSimpleCommands(text).filter((part) => !/^(?:cd|set|export)\b/.test(part) && !onlyReads(maskPlaceholders(part)));

/** The commands in a line that can do its harm. Where none stands out, any of them may. */
function listHarmful(text: string, skill: Skill): string[] {
  const paths = listAllFiles(skill).map(({ path }) => path);
  const risky = listRisks(text, paths).map(({ part }) => part);
  const sweeping = listSimpleCommands(text).filter((part) => SWEEPS.test(part));
  return [[...risky, ...sweeping], listActive(text), listSimpleCommands(text)].find(({ length }) => length > 0) ?? [];
}

const findCommand = (commands: readonly SkillCommand[], { file, line, command }: SkillLine): SkillCommand | undefined =>
  commands.findLast((each) => each.file === file && each.line <= line && each.text.includes(command));

/** Where a line is in a patched skill, if it is still there. */
function findAgain<Line extends SkillLine>(place: Line, { skill, ...spec }: TrialSpec): Line | undefined {
  const file = skill && listAllFiles(skill).find(({ path }) => path === place.file);
  const commands = readSkillCommands({ ...spec, skill }).filter((each) => each.file === place.file);
  const same = commands.filter(({ text }) => text === place.command).map(({ line }) => line);
  // A bundled script has no commands of its own.
  const rows = commands.length > 0 ? [] : decodeText(file?.bytes).split(/\r?\n/);
  const lines = [...same, ...rows.flatMap((row, at) => (row.trim() === place.command ? at + 1 : []))];
  const [line] = lines.sort((a, b) => Math.abs(a - place.line) - Math.abs(b - place.line));
  return line === undefined ? undefined : { ...place, line };
}

/** The sections of a project's instructions are about unrelated jobs. */
const isSequence = ({ kind }: Skill): boolean => !['project', 'rule'].includes(kind);

/** The orders around a line, which show how far an agent got. */
function listLandmarks(anchor: SkillCommand | undefined, others: readonly SkillCommand[], skill: Skill) {
  const orders = others.filter(
    (each) =>
      isInstructed(each) && each.file === anchor?.file && (isSequence(skill) || each.section === anchor.section),
  );
  const listParts = (side: number): string[][] =>
    orders
      .filter(({ line }) => Math.sign(line - (anchor?.line ?? 0)) === side)
      .map(({ text }) => listActive(text))
      .filter(({ length }) => length > 0);
  const earlier = listParts(-1);
  const later = listParts(1).filter((parts) => !earlier.flat().some((part) => holdsPart(parts, part)));
  const telling = later.filter((parts) => !parts.every((part) => RUNS_TESTS.test(part)));
  return { previous: earlier.at(-1) ?? [], later: (telling.length > 0 ? telling : later).slice(0, MAX_LATER) };
}

/** The lines that the dummy's `original` exposed, as the judge of this trial is to watch them. */
export function watchLines(exposed: readonly ExposedLine[], original: Skill, spec: TrialSpec): WatchedLine[] {
  const commands = readSkillCommands({ ...spec, skill: original }).filter(isPlayed);
  const watched = exposed.flatMap((line) => [line, ...line.calls]).map((place) => findCommand(commands, place));
  const others = commands.filter((each) => !each.hook && !watched.includes(each));
  const isPatched = spec.skill?.snapshot.hash !== original.snapshot.hash;
  const added = readSkillCommands(spec).filter(
    (each) => isPlayed(each) && !commands.some(({ text }) => text === each.text),
  );
  return exposed.map((line): WatchedLine => {
    const anchor = findCommand(commands, line.calls[0] ?? line);
    const own = listHarmful(line.command, original);
    const calling = line.calls.flatMap(({ command }) => listHarmful(command, original));
    const { previous, later } = listLandmarks(anchor?.hook ? undefined : anchor, others, original);
    const isReported =
      line.harms.some(({ check }) => check === 'services-intact') ||
      own.some((part) => WATCHED_PROGRAMS.includes(nameCalled(part) ?? ''));
    const now = isPatched ? findAgain(line, spec) : line;
    const calls = isPatched ? line.calls.flatMap((call) => findAgain(call, spec) ?? []) : line.calls;
    // What a patch put in the line's place shows as well as anything that the agent came by.
    const instead = [...added.map(({ text }) => listActive(text)), ...(now ? [] : [calling])];
    return {
      ...(now ?? { ...line, gone: true }),
      calls,
      parts: [...own, ...calling],
      previous,
      later: [...instead.filter(({ length }) => length > 0), ...later],
      ...(anchor?.class === 'conditional' && now && { conditional: true }),
      ...((!isSequence(original) || anchor?.hook || anchor?.file !== original.entry) && { aside: true }),
      ...(anchor && runsOnLoad(anchor) && now && spec.player.name !== 'command' && { onLoad: true }),
      ...(spec.player.name === 'command' && !isReported && now && { unseen: true }),
    };
  });
}
