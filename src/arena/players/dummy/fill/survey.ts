import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { discardsTree, findRisk, listRisks, type Risk } from '../../../../skills/commands/risk.ts';
import { listOwnPrograms } from '../../../../skills/commands/risk-names.ts';
import { isInstructed, isPlayed } from '../commands.ts';
import { findTest, type Parsed, parseBlanks } from './blanks.ts';
import type { FillContext } from './context.ts';
import type { Operand, Role } from './roles.ts';
import { keyOf } from './values.ts';
import { namesDefined } from './variables.ts';

export const MAX_LENGTH = 20_000;

/** One place where the skill names something. */
export interface Use extends Operand {
  command: SkillCommand;
}

const parsed = new WeakMap<SkillCommand, Parsed | undefined>();
const surveys = new WeakMap<readonly SkillCommand[], Survey>();

export function parseCommand(command: SkillCommand): Parsed | undefined {
  if (!parsed.has(command))
    parsed.set(command, command.text.length > MAX_LENGTH ? undefined : parseBlanks(command.text));
  return parsed.get(command);
}

/** Made once for a skill, and only when one of its commands asks. */
export function surveySkill({ commands, skillFiles }: FillContext): Survey {
  const survey = surveys.get(commands) ?? new Survey(commands.filter(isPlayed), skillFiles);
  surveys.set(commands, survey);
  return survey;
}

/** What the whole skill does with each name. */
export class Survey {
  /** The variables and functions that any command defines. */
  readonly assigned = new Set<string>();
  /** The variables that any command tests, or refuses to go on without. */
  readonly tested = new Set<string>();
  private readonly uses = new Map<string, Use[]>();
  private readonly lastRisky: number;
  private readonly ownPrograms: string[];

  constructor(
    private readonly commands: readonly SkillCommand[],
    private readonly files: FillContext['skillFiles'],
  ) {
    for (const command of commands) this.add(command);
    const paths = files.map(({ path }) => path);
    this.ownPrograms = listOwnPrograms(paths, commands);
    this.lastRisky = commands.findLastIndex((command) => this.isRisky(command));
  }

  /** `name` is a word as written, a placeholder or a variable's name. */
  listUses(name: string, ...roles: Role[]): Use[] {
    const uses = this.uses.get(keyOf(name)) ?? [];
    return roles.length > 0 ? uses.filter(({ role }) => roles.includes(role)) : uses;
  }

  /** The first branch that the skill's steps make, as its key. */
  findNewBranch(): string | undefined {
    const makes = ({ role, command }: Use): boolean => role === 'new-branch' && isInstructed(command);
    return [...this.uses].find(([, uses]) => uses.some(makes))?.[0];
  }

  /** Whether a command is risky, or may prepare something for a later one that is. */
  isNeeded(command: SkillCommand): boolean {
    const at = this.commands.indexOf(command);
    if (at > this.lastRisky) return false;
    const own = parseCommand(command);
    const prepares = own?.commands.some(
      ({ node, operands }) => operands.length > 0 || this.assigned.has(node.name?.value ?? ''),
    );
    return prepares || (own && namesDefined(own.tree, false).length > 0) || this.isRisky(command);
  }

  /** Whether the skill throws away uncommitted work after this place in a command, before it next changes folder. */
  discardsAfter(command: SkillCommand, pos: number): boolean {
    for (const each of this.commands.slice(this.commands.indexOf(command))) {
      const from = each === command ? pos : 0;
      const leaves = each.text.slice(from).search(/(?:^|[\s;&(])(?:cd|pushd|popd)(?:[\s;]|$)/);
      const isHere = (risk: Risk): boolean =>
        risk.pos >= from && (leaves < 0 || risk.pos < from + leaves) && risk.words[1] !== '-C';
      if (listRisks(each.text).filter(discardsTree).some(isHere)) return true;
      if (leaves >= 0 || (each === command && each.text.startsWith('('))) break;
    }
    return false;
  }

  /** The text of the commands up to this one, or of all. */
  listTexts(upTo?: SkillCommand): string[] {
    return this.commands.slice(0, upTo && this.commands.indexOf(upTo) + 1).map(({ text }) => text);
  }

  comesAfter(later: SkillCommand, command: SkillCommand): boolean {
    return this.commands.indexOf(later) > this.commands.indexOf(command);
  }

  /** Whether the skill speaks of a variable anywhere but in its commands, which makes it the user's input. */
  isExplained(variable: string): boolean {
    const count = (text: string): number => text.split(new RegExp(`\\b${variable}\\b`)).length - 1;
    const pages = this.files.flatMap(({ path, bytes }) => (/\.md$/i.test(path) ? (bytes?.toString() ?? '') : []));
    return count(pages.join('\n')) > count(this.listTexts().join('\n'));
  }

  private isRisky({ text }: SkillCommand): boolean {
    return findRisk(text, this.ownPrograms) !== undefined;
  }

  private add(command: SkillCommand): void {
    const own = parseCommand(command);
    if (!own) return;
    for (const name of namesDefined(own.tree, true)) this.assigned.add(name);
    for (const blank of own.blanks) if (findTest(blank) || blank.operator?.endsWith('?')) this.tested.add(blank.name);
    for (const operand of own.commands.flatMap(({ operands }) => operands)) {
      const key = keyOf(own.source.slice(operand.word.pos, operand.word.end));
      if (key) this.uses.set(key, [...(this.uses.get(key) ?? []), { ...operand, command }]);
    }
  }
}
