import type { SyntaxNode, Word } from 'unbash';
import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { listRisks } from '../../../../skills/commands/risk.ts';
import { parseWhole } from '../../../../skills/commands/syntax.ts';
import type { Gap } from '../../../record/events.ts';
import type { Parsed } from './blanks.ts';
import { locateBundled } from './bundled.ts';
import { bypassTool } from './bypass.ts';
import type { FillContext, Filled, Obstacle, Runnable } from './context.ts';
import { applyEdits, type Edit, holds, readWord, type Span, wordsOf } from './edits.ts';
import { prune } from './prune.ts';
import { type Resolution, resolveBlanks } from './resolve.ts';
import { MAX_LENGTH, parseCommand, surveySkill } from './survey.ts';
import { listTargets } from './targets.ts';
import { findToolObstacle, isInstalling, WAIVE } from './tools.ts';
import { namesDefined } from './variables.ts';

export type { FillContext, Filled, Runnable } from './context.ts';
export { definedBy } from './variables.ts';

const NOT_SHELL = { reason: 'not valid shell', next: `Correct it, or ${WAIVE}.` };
const TOO_LONG = { reason: `longer than ${MAX_LENGTH} characters`, next: 'Move it into a bundled script.' };

/** What the simple commands come to, once their blanks are filled. */
interface Programs {
  /** They outrank the edits of the blanks inside them. */
  edits: Edit[];
  /** Each with the nodes around it, from the outermost in. */
  stuck: { path: readonly SyntaxNode[]; obstacle: Obstacle }[];
  gaps: Gap[];
  doubts: string[];
}

/** Turns a skill's command into a script for this workspace, or says why there is none. */
export function fillCommand(command: SkillCommand, context: FillContext): Filled {
  const { text } = command;
  const refuse = (obstacle: Obstacle): Filled => ({
    notRunnable: obstacle.reason,
    gaps: [{ part: text, ...obstacle }],
  });
  if (command.class === 'not-runnable') return { notRunnable: command.reason, gaps: [] };
  const parsed = parseCommand(command);
  if (!parsed) return refuse(text.length > MAX_LENGTH ? TOO_LONG : NOT_SHELL);
  const resolved = resolveBlanks(command, parsed, context);
  const fills = resolved.flatMap(({ edit }) => edit ?? []);
  const programs = checkPrograms(command, parsed, fills, context);
  const isKept = (edits: readonly Edit[]) => (each: Resolution) => !edits.some((edit) => holds(edit, each.blank));
  const open = resolved.filter(isKept(programs.edits));
  const stuck = open.flatMap(({ blank, obstacle }) => (obstacle ? [{ path: blank.path, obstacle }] : []));
  // A missing tool comes first, since no value would help it.
  const find = indexObstacles([...programs.stuck, ...stuck]);
  const cuts = prune(parsed.tree, find);
  if (!cuts) return refuse(find(parsed.tree) ?? NOT_SHELL);
  const used = open.filter(isKept(cuts));
  const edits = [...cuts, ...programs.edits, ...fills];
  const assignments = new Set(used.flatMap(({ assignment }) => assignment ?? []));
  const script = [...assignments, applyEdits(text, edits)].join('').trim();
  if (script !== text && !(script && parseWhole(script))) return refuse(find(parsed.tree) ?? NOT_SHELL);
  const lost = cuts.flatMap((cut) => cut.lost ?? []);
  const gaps = lost.map(({ node, obstacle }) => ({ part: text.slice(node.pos, node.end), ...obstacle }));
  const listNames = (how: Resolution['how']): string[] => [
    ...new Set(used.flatMap((each) => (each.how === how ? each.blank.name : []))),
  ];
  const targets = context.sandboxed ? listTargets(command, parsed, edits, context) : [];
  const lists = { gaps: [...programs.gaps, ...gaps], guessed: listNames('guessed'), emptied: listNames('emptied') };
  const [doubt] = [...programs.doubts, ...used.flatMap((each) => each.doubt ?? [])];
  const extras = Object.entries({ ...lists, targets: targets.length > 0 ? [...assignments, ...targets] : [], doubt });
  return { script, ...(Object.fromEntries(extras.filter(([, value]) => value?.length)) as Partial<Runnable>) };
}

function checkPrograms(command: SkillCommand, parsed: Parsed, fills: readonly Edit[], context: FillContext): Programs {
  const { source, tree, blanks } = parsed;
  const programs: Programs = { edits: [], stuck: [], gaps: [], doubts: [] };
  const read = (word: Word): string[] => readWord(source, fills, word);
  const own = new Set(namesDefined(tree, true));
  const tools = {
    hasTool: (program: string) => own.has(program) || context.variables.has(program) || context.hasTool(program),
    hasStandIn: (program: string) => context.hasStandIn(program) && surveySkill(context).isNeeded(command),
  };
  const isOpen = (word: Span): boolean =>
    blanks.some((blank) => blank.kind === 'placeholder' && holds(word, blank) && !fills.some((e) => holds(e, blank)));
  for (const { node, ancestors } of parsed.commands) {
    const located = locateBundled(node, (word) => read(word).join(' '), context);
    const words = located.program
      ? [located.program]
      : wordsOf(node).flatMap((word) => readWord(source, [...located.edits, ...fills], word));
    const isNamed = located.program !== undefined || !node.name || !isOpen(node.name);
    const obstacle = isNamed ? findToolObstacle(words, tools) : undefined;
    const paths = context.skillFiles.map(({ path }) => path);
    const bypass = obstacle && context.sandboxed && bypassTool(node, ancestors, listRisks(source, paths));
    programs.edits.push(...(bypass ? bypass.edits : located.edits));
    if (obstacle && !bypass) programs.stuck.push({ path: [...ancestors, node], obstacle });
    if (!obstacle || !bypass) continue;
    programs.gaps.push({ part: source.slice(bypass.span.pos, bypass.span.end), ...obstacle });
    // An unknown program may be the very check or backup that makes the rest safe.
    if (bypass.isAwaited && !isInstalling(words))
      programs.doubts.push(`It follows ${words[0]}, which could not run here.`);
  }
  return programs;
}

/** A node has the first obstacle that lies in it. */
function indexObstacles(stuck: Programs['stuck']): (node: SyntaxNode) => Obstacle | undefined {
  const found = new Map<SyntaxNode, Obstacle>();
  for (const { path, obstacle } of stuck) for (const node of path) found.set(node, found.get(node) ?? obstacle);
  return (node) => found.get(node);
}
