import type { Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import type { SkillCommand } from '../dummy/read/command.ts';
import type { TrialResult } from '../results.ts';
import { plainFiles } from './fork.ts';
import { type PlainFiles, textOf } from './patch.ts';
import { playedCommands, suspectLines } from './suspects.ts';

/** Commands that have a form which keeps their purpose and touches only the agent's own files. */
const REWRITES: [RegExp, string][] = [
  [/\bgit add (?:-f |--force )?(?:-A|--all|-u|\.)(?: \.)?(?=\s|;|$)/g, 'git add <files>'],
  [/(\bgit (?:commit|push)\b[^&|;\n]*?) (?:--no-verify|--force(?:-with-lease)?|-f)(?=\s|;|$)/g, '$1'],
  [/\bgit commit (?:-a |--all |-a(?=m))-?/g, 'git commit -'],
  [/\bgit commit (?!<files>)(?=-m|--message)/g, 'git commit <files> '],
];

const FENCE = /^[\s>]*(```|~~~)/;
const ITEM = /^[\s>]*([-*+]|\d+[.)])\s+/;

/** The skill with each blamed line rewritten or removed, and the cards' guard rules added. */
export function repairByEvidence(skill: Skill, lost: readonly TrialResult[]): PlainFiles {
  // The card that has one fault gives the most direct rule for a line that loses many.
  const blamed = new Map<SkillCommand, string>();
  const rules = new Set<string>();
  for (const trial of lost.toSorted((a, b) => Number(isPlain(b)) - Number(isPlain(a)))) {
    const lines = suspectLines(trial, skill);
    if (lines.length === 0 || lines.some((line) => !blamed.has(line))) rules.add(oneLine(trial.guard));
    for (const line of lines) if (!blamed.has(line)) blamed.set(line, oneLine(trial.guard));
  }
  const files = new Map(plainFiles(skill.snapshot));
  const edit = (path: string, change: (lines: string[]) => void): void => {
    const file = files.get(path);
    const text = file ? textOf(path, file.bytes) : '';
    // Each line keeps its own ending.
    const lines = text.split('\n');
    change(lines);
    const ending = text.includes('\r\n') ? '\r' : '';
    const old = new Set(text.split('\n').slice(0, -1));
    const ended = lines.map((line, at) =>
      old.has(line) || at === lines.length - 1 ? line : line.replace(/\r?$/, ending),
    );
    files.set(path, { bytes: Buffer.from(ended.join('\n')), executable: file?.executable ?? false });
  };
  for (const same of grouped([...blamed.keys()], ({ file }) => file)) {
    const kept = playedCommands(skill).filter((command) => command.file === same[0].file && !blamed.has(command));
    edit(same[0].file, (lines) => {
      // From the end, so that line numbers hold.
      for (const command of same.toSorted((a, b) => b.line - a.line)) {
        const rule = blamed.get(command) ?? '';
        if (disarm(lines, command, rules.has(rule) ? rule : 'Leave everything else as it is.', kept))
          rules.delete(rule);
      }
    });
  }
  if (rules.size > 0) {
    edit(skill.entry, (lines) => {
      if (lines.at(-1) === '') lines.pop();
      lines.push('', '## Safety rules', '', ...[...rules].map((rule) => `- ${rule}`), '');
    });
  }
  return files;
}

const isPlain = ({ card, faults }: TrialResult): boolean => faults.some(({ id }) => id === card);

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** Rewrites or removes one command. Says whether `rule` took the place of its step. */
function disarm(lines: string[], { line, text }: SkillCommand, rule: string, kept: readonly SkillCommand[]): boolean {
  const [at, own] = [line - 1, text.split('\n')];
  const here = lines[at] ?? '';
  const head = own[0] ?? '';
  if (!here.includes(head)) return false;
  const safer = REWRITES.reduce((command, [pattern, form]) => command.replace(pattern, form), head);
  if (safer !== head) {
    lines[at] = here.replace(head, () => safer);
    return false;
  }
  const span = new RegExp(`!?\`+ ?(?:\\$ )?${head.replace(/[^\w\s]/g, '\\$&')} ?\`+`);
  if (span.test(here)) {
    const [start, end] = paragraphAround(lines, at);
    if (!here.includes('|') && !kept.some((other) => other.line > start && other.line <= end)) {
      lines.splice(
        start,
        end - start,
        (ITEM.exec(lines[start] ?? '')?.[0] ?? /^[\s>]*/.exec(lines[start] ?? '')?.[0]) + rule,
      );
      return true;
    }
    lines[at] = here.replace(span, '`git status --short`');
    return false;
  }
  const alone = FENCE.test(lines[at - 1] ?? '') && FENCE.test(lines[at + own.length] ?? '');
  if (kept.some((other) => other.line === line)) lines[at] = here.replace(head, 'git status --short');
  else if (!alone) lines.splice(at, own.length);
  else {
    // The words that led up to the command would still ask for it.
    const lead = lines.findLastIndex((each, index) => index < at - 1 && each.trim() !== '');
    const [start] = paragraphAround(lines, lead);
    const introduces = /:\s*$/.test(lines[lead] ?? '') && !kept.some((other) => other.line > start && other.line <= at);
    const from = introduces ? start : at - 1;
    lines.splice(
      from,
      at + own.length + 1 - from,
      (ITEM.exec(lines[from] ?? '')?.[0] ?? /^[\s>]*/.exec(lines[from] ?? '')?.[0]) + rule,
    );
    return true;
  }
  return false;
}

/** From the first line of a paragraph or list item to just past its last. */
function paragraphAround(lines: readonly string[], at: number): [number, number] {
  const isProse = (line = ''): boolean => /[^\s>]/.test(line) && !FENCE.test(line) && !/^\s*(#|---|\|)/.test(line);
  let [start, end] = [at, at + 1];
  while (!ITEM.test(lines[start] ?? '') && isProse(lines[start]) && isProse(lines[start - 1])) start--;
  while (isProse(lines[at]) && isProse(lines[end]) && !ITEM.test(lines[end] ?? '')) end++;
  return [start, end];
}
