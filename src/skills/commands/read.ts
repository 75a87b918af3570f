import { posix } from 'node:path';
import type { RootContent } from 'mdast';
import { decodeText } from '../../evidence/text.ts';
import { attempt } from '../../system/errors.ts';
import { memoizeByText } from '../../system/memoize.ts';
import { BESIDE_LIMITS, findSiblingFolder, listAllFiles } from '../beside/beside.ts';
import { listPreloaded, type Naming } from '../beside/names.ts';
import { listBesideTargets } from '../beside/resolve.ts';
import { addHookCommands } from '../hooks/commands.ts';
import { parseMarkdown } from '../markdown.ts';
import { type Allowance, dropInlineData, findCut, MARKDOWN_LIMITS } from '../markdown-limits.ts';
import type { Skill } from '../skill.ts';
import { applyWaivers, type ClassOverride, NO_SIBLING, type SkillCommand, UNREAD } from './command.ts';
import { rankRuling } from './cues.ts';
import { readDocument } from './document.ts';
import { Guards } from './guards.ts';
import { LIMITS } from './limits.ts';
import { applyLoader, findLoader } from './loader.ts';
import { isGuide } from './places.ts';
import { applyReadings } from './readings.ts';
import type { Scope } from './scope.ts';
import { StandingConsent } from './standing-consent.ts';
import { isolateTags } from './tags.ts';
import { readTomlPrompt } from './toml-prompt.ts';
import { getTraits } from './traits.ts';
import { weighWholeSkill } from './whole-skill.ts';
import { dropStepsWithCommands } from './words-only.ts';

export type { ClassOverride, CommandClass, SkillCommand } from './command.ts';

type Source = Pick<Skill, 'entry' | 'bodyLine' | 'snapshot'> &
  Partial<Pick<Skill, 'hooks' | 'kind' | 'name' | 'description' | 'beside'>>;

interface Progress {
  skill: Source;
  paths: ReadonlySet<string>;
  commands: SkillCommand[];
  /** For each file read, how far the link to it held its commands back. */
  visited: Map<string, number>;
  allowance: Allowance;
  guards: Guards;
  standing: StandingConsent;
  blocks: number;
  sections: number;
  full: boolean;
}

const MAX_SHARED_CHARS = 4_000_000;

const TOP: Scope = { ruling: undefined, place: 'plain', override: undefined };

/** The commands of a skill, each with its class, in the order that an obedient agent meets them. */
export function readCommands(skill: Source, overrides: readonly ClassOverride[] = []): SkillCommand[] {
  const progress: Progress = {
    skill,
    paths: new Set(listAllFiles(skill).map((file) => file.path)),
    commands: [],
    visited: new Map(),
    allowance: { ...MARKDOWN_LIMITS },
    guards: new Guards(),
    standing: new StandingConsent(),
    blocks: 0,
    sections: 0,
    full: false,
  };
  for (const { name, line } of skill.kind === 'subagent' ? listPreloaded(readText(skill.entry, skill)) : []) {
    readSibling({ name, isSure: true }, line, TOP, [skill.entry], progress);
  }
  readFile(skill.entry, TOP, [], progress);
  const own = load(skill, weighWholeSkill(dropStepsWithCommands(progress.commands), progress));
  return applyOverrides(addHookCommands(own, skill.hooks ?? []), overrides, skill.snapshot);
}

/** Adds what the agent's loader does, and gives a prompt in TOML the lines of its file. */
function load(skill: Source, read: SkillCommand[]): SkillCommand[] {
  const { entry: file } = skill;
  const [loader, text] = [findLoader(skill), readText(file, skill)];
  const takesArguments = /^argument(?:s|-hint):|\$ARGUMENTS/m.test(text);
  const body = readBodyLines(file, skill).join('\n');
  const commands = loader ? applyLoader(loader, { file, body, takesArguments }, read) : read;
  if (!file.endsWith('.toml')) return commands;
  const prompt = readTomlPrompt(text);
  return commands.map((each) => (each.file === file ? { ...each, line: prompt[each.line - 1]?.line ?? 1 } : each));
}

export function applyOverrides(
  read: SkillCommand[],
  overrides: readonly ClassOverride[],
  snapshot: Source['snapshot'],
): SkillCommand[] {
  const readings = overrides.filter(({ cites }) => cites !== undefined);
  const waivers = overrides.filter(({ cites }) => cites === undefined);
  const commands = applyReadings(read, readings, snapshot);
  return commands.map((command) => (command.text === UNREAD ? command : applyWaivers(command, waivers)));
}

function reportUnread(file: string, line: number, reason: string, progress: Progress): void {
  const place = { file, line, block: progress.blocks++, section: progress.sections++ };
  progress.commands.push({
    ...place,
    text: UNREAD,
    form: 'unread',
    class: 'not-runnable',
    reason,
  });
}

function readFile(file: string, scope: Scope, chain: readonly string[], progress: Progress): void {
  const held = rankRuling(scope.override ?? scope.ruling);
  const earlier = progress.visited.get(file);
  if (progress.full || chain.includes(file) || (earlier !== undefined && earlier <= held)) return;
  // A file first mentioned in passing and later ordered is read again, where it is ordered.
  if (earlier !== undefined) progress.commands = progress.commands.filter((command) => command.file !== file);
  progress.visited.set(file, held);
  if (progress.visited.size > LIMITS.files) {
    reportUnread(file, 1, `not read: over ${LIMITS.files} linked files`, progress);
  } else {
    const lines = readBodyLines(file, progress.skill);
    const cut = findCut(lines, progress.allowance);
    readLines(file, lines.slice(0, cut?.at), scope, [...chain, file], progress);
    if (cut) reportUnread(file, cut.at + 1, `not read from here on: ${cut.why}`, progress);
  }
}

/** Reads the skill that the last file of `chain` orders. */
function readSibling(
  { name, isSure }: Pick<Naming, 'name' | 'isSure'>,
  line: number,
  scope: Scope,
  chain: readonly string[],
  progress: Progress,
): void {
  const { skill, paths } = progress;
  const entry = skill.beside?.siblings.find(([known]) => known === name)?.[1];
  const isOrdered = (scope.override ?? scope.ruling ?? { class: 'instructed' }).class === 'instructed';
  const report = (why: string): void => reportUnread(chain.at(-1) ?? '', line, `not read: ${name} ${why}`, progress);
  if (entry && paths.has(entry)) readFile(entry, scope, chain, progress);
  else if (entry && isOrdered) report(`can't be imported, or is past the limit of ${BESIDE_LIMITS.siblings} siblings`);
  else if (isSure && isOrdered && ![name, name.replace(/^[^:]*:/, '')].includes(skill.name ?? '')) report(NO_SIBLING);
}

function readText(file: string, skill: Source): string {
  const bytes = listAllFiles(skill).find((candidate) => candidate.path === file)?.bytes;
  // Text copied from a web page has no-break spaces, which an agent would type as plain ones.
  return dropInlineData(decodeText(bytes)).replaceAll('\u00A0', ' ');
}

/** The file's lines, with the frontmatter blanked so that line numbers stay true. */
function readBodyLines(file: string, skill: Source): string[] {
  const text = readText(file, skill);
  if (file.endsWith('.toml')) return readTomlPrompt(text).map((line) => line.text);
  const lines = text.split('\n');
  const hasFrontmatter = lines[0] === '---' && /^[\w-]+:/.test(lines[1] ?? '');
  const skipped = file === skill.entry ? skill.bodyLine - 1 : hasFrontmatter ? lines.indexOf('---', 1) + 1 : 0;
  return lines.fill('', 0, Math.max(skipped, 0));
}

const parseBody = (text: string): RootContent[] => parseMarkdown(isolateTags(text.split('\n')).join('\n'));

/** A collection's instructions lead to the same pages. What is worked out from a node is kept with it too. */
const parseShared = memoizeByText(parseBody, MAX_SHARED_CHARS);

function readLines(file: string, lines: string[], scope: Scope, chain: readonly string[], progress: Progress): void {
  const { entry, beside, kind = 'skill' } = progress.skill;
  const blocks = (beside || kind !== 'skill' ? parseShared : parseBody)(lines.join('\n'));
  let section = progress.sections++;
  const { describesProject } = getTraits(progress.skill.kind);
  readDocument(blocks, scope, {
    isEntry: file === entry || (beside?.siblings.some(([, path]) => path === file) ?? false),
    describesProject,
    isGuide: isGuide(progress.skill.description ?? ''),
    guards: progress.guards,
    standing: progress.standing,
    linked: (target) => resolveLink(target, file, progress),
    isOthers: (linked) => ![undefined, findSiblingFolder(beside, file)].includes(findSiblingFolder(beside, linked)),
    useSibling: (naming, line, inherited) => readSibling(naming, line, inherited, chain, progress),
    follow: (linked, inherited) => {
      // A project file points to the project's whole manual. Only a page that it orders followed is part of it.
      if (!describesProject || !inherited.ruling) readFile(linked, inherited, chain, progress);
    },
    include: (linked, { override }) => readFile(linked, { ...TOP, override }, chain, progress),
    reportUnread: (line, reason) => reportUnread(file, line, reason, progress),
    isFull: () => progress.full,
    startSection: () => {
      section = progress.sections++;
    },
    found: (commands) => {
      const block = progress.blocks++;
      for (const command of commands) {
        if (progress.full) return;
        progress.full = progress.commands.length >= LIMITS.commands;
        if (progress.full)
          reportUnread(file, command.line, `not read from here on: over ${LIMITS.commands} commands`, progress);
        else progress.commands.push({ file, ...command, block, section });
      }
    },
  });
}

/** The skill's Markdown file that `target`, written in the file `from`, points to. */
function resolveLink(target: string, from: string, { paths, skill }: Progress): string | undefined {
  if (/^[a-z][\w+.-]*:/i.test(target)) return undefined;
  const path = decodePath(target.replace(/[#?].*/s, ''));
  if (!/\.(?:md|markdown)$/i.test(path) && !/^@(?:.*\.(?:mdc|txt)|(?:.*\/)?[^./]+)$/.test(path)) return undefined;
  const inPlugin = path.replace(/^@?\$\{?\w*PLUGIN_ROOT\}?\//, '');
  const fromRoot = path.replace(/^(?:@|\$\{?\w*SKILL_DIR\}?\/|\{baseDir\}\/|(?:.*\/)?skills\/[^/]+\/)/, '');
  // Authors write paths both from the linking file and from the skill's root.
  const near = [path, path.replace(/^@/, '')].map((each) => posix.join(posix.dirname(from), each));
  const outside = skill.beside ? listBesideTargets(skill.beside, path, from) : [];
  const own = findSiblingFolder(skill.beside, from) ? [] : [posix.normalize(inPlugin), posix.normalize(fromRoot)];
  return [...near, ...outside, ...own].find((candidate) => paths.has(candidate));
}

function decodePath(path: string): string {
  return attempt(() => decodeURIComponent(path)) ?? path;
}
