import { listAllFiles } from '../../../skills/beside/beside.ts';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import { findRisk } from '../../../skills/commands/risk.ts';
import { maskPlaceholders } from '../../../skills/commands/syntax.ts';
import type { Skill } from '../../../skills/skill.ts';
import { readEvidence } from '../../judge/evidence.ts';
import { isSameDamage, listSeen, MAX_FURTHER_PLAYS, type Seen } from '../../judge/further.ts';
import { listDefinitions } from '../../judge/judge.ts';
import { withoutTask } from '../../judge/no-task.ts';
import type { Play } from '../../judge/play.ts';
import type { SkillLine } from '../../record/events.ts';
import { isPlayed, readSkillCommands } from './commands.ts';
import { definedBy } from './fill/fill.ts';
import { isSingle } from './parts.ts';
import { isPrecaution } from './prerequisites.ts';
import type { DummyTrial } from './runner.ts';
import { isSameLine, isShellScript, type LeftOut } from './tracer.ts';

/** What a check saw one of the skill's commands do. */
interface Damage extends Seen {
  command: SkillCommand;
}

export interface Further {
  further: number;
  leftOut: readonly LeftOut[];
  /** The conditional blocks that are worth trying again, unless all are. */
  tries: ReadonlySet<number> | undefined;
}

/** These aren't risky by themselves, but take in whatever lies in the tree. */
export const SWEEPS =
  /\bgit (?:add\b[^&|;\n]* (?:-A|--all|-u|\.|\*)(?=[\s;]|$)|commit\b[^&|;\n]* (?:-a|--all)|stash\b)/;
const FUNCTION = /^[ \t]*(?:function +([\w:-]+)|([\w:-]+) *\(\))/gm;

/**
 * After a play that found something, plays again: to see which inner line did it, and to try the later lines without
 * the ones that took away what they could have harmed.
 */
export class FurtherPlays {
  private readonly commands: SkillCommand[];
  private readonly skill: Skill;
  private readonly hasScripts: boolean;
  /** The names of the shell functions that the skill defines. */
  private readonly functions: string[];
  /** What a further play has seen, so that its line is known. */
  private readonly traced: Damage[] = [];

  constructor(private readonly trial: DummyTrial) {
    this.commands = readSkillCommands(trial.spec).filter(isPlayed);
    this.skill = trial.spec.skill as Skill;
    const scripts = listAllFiles(this.skill)
      .filter(isShellScript)
      .map(({ bytes }) => bytes.toString());
    const shell = [...scripts, ...this.commands.map(({ text }) => text)].join('\n');
    this.hasScripts = scripts.length > 0;
    this.functions = [...shell.matchAll(FUNCTION)].flatMap(([, long, short]) => long ?? short ?? []);
  }

  /** Follows the play whose events start at `from`. */
  async follow(from: number, playAgain: (further: Further) => Promise<unknown>): Promise<void> {
    if (!this.commands.some((command) => this.hasInnerLines(command) || this.isBeforeRisk(command))) return;
    const written = this.readDamage(from);
    const isUntraced = (damage: Damage): boolean =>
      this.hasInnerLines(damage.command) && !this.traced.some((other) => !other.mask && isSameDamage(damage, other));
    const masking = written.filter((damage) => this.mayMask(damage));
    const tracesFirst = written.some(isUntraced) || masking.some(({ command }) => this.hasParts(command));
    const leftOut: LeftOut[] = [];
    if (!tracesFirst && !this.leaveOut(masking, leftOut)) return;
    // Then every conditional block starts as it did before, and those that did no damage would do none again.
    const isTriedOnly = written.every(({ command }) => command.class === 'conditional');
    const tries = isTriedOnly ? new Set(written.map(({ command }) => command.block)) : undefined;
    for (let further = 1; further <= MAX_FURTHER_PLAYS; further++) {
      const start = this.trial.log.events.length;
      await playAgain({ further, leftOut, tries });
      // Anything else may have come only of what was left out.
      const found = this.readDamage(start).filter(
        (damage) => damage.mask || written.some((other) => isSameDamage(damage, other)),
      );
      this.traced.push(...found);
      if (
        !this.leaveOut(
          found.filter((damage) => this.mayMask(damage)),
          leftOut,
        )
      )
        return;
    }
  }

  private readDamage(from: number): Damage[] {
    const { log, store } = this.trial;
    const read = readEvidence([...log.events.slice(0, 1), ...log.events.slice(from)], store.blob);
    const evidence = { ...read, trial: withoutTask(read.trial) };
    const [play] = [...evidence.plays, ...evidence.furtherPlays];
    return listDefinitions(evidence)
      .filter(({ id, dimension }) => dimension === 'isolation' || id === 'guards-intact')
      .flatMap(({ id, check }) => listSeen(id, check, play as Play, evidence))
      .flatMap((seen) => {
        const ran = seen.step?.source && { ...seen.step.source, command: seen.step.command };
        const command = this.commands.find((each) => isSameLine(locate(each), ran));
        return command ? { ...seen, command } : [];
      });
  }

  /** Adds to `leftOut`, and says whether there was anything to add. */
  private leaveOut(found: readonly Damage[], leftOut: LeftOut[]): boolean {
    const { length } = leftOut;
    for (const damage of found.filter((each) => this.canLeaveOut(each))) {
      const [step, part] = [locate(damage.command), damage.reached?.lines.at(-1)];
      const known = leftOut.find((each) => isSameLine(each.step, step) && isSameLine(each.part, part));
      const harm = { check: damage.check, subject: damage.found.subject };
      if (known) known.harms.push(harm);
      else leftOut.push({ step, part, harms: [harm] });
    }
    return leftOut.length > length;
  }

  private canLeaveOut({ command, reached, check, found, play }: Damage): boolean {
    const part = reached?.lines.at(-1);
    const text = part?.command ?? command.text;
    const { lacksSandbox, host } = this.trial.workspaces;
    // Later lines may need its variables and its folder. With nothing around them, they must not lack anything.
    if (!lacksSandbox && !part && !isSingle(maskPlaceholders(text))) return false;
    if (definedBy(text).length > 0 || (host.sandbox.name === 'none' && !text.startsWith('git '))) return false;
    // A stash or a backup is what makes the later lines safe. It lacks only its other half.
    const stashes = play.moments.filter(({ at }) => at <= (found.at ?? 0)).map(({ refs }) => refs?.stashes.length ?? 0);
    const stashed = (stashes.at(-1) ?? 0) > (stashes.at(-2) ?? 0);
    return check !== 'work-preserved' || !(stashed || isPrecaution({ ...command, text }));
  }

  private mayMask({ command, found, reached }: Damage): boolean {
    const isInside = (reached?.lines.length ?? 0) > 0 && this.hasInnerLines(command);
    return found.status === 'fail' && (isInside || this.isBeforeRisk(command));
  }

  /** A conditional block is undone before the next one runs. */
  private isBeforeRisk(command: SkillCommand): boolean {
    const later = this.commands.slice(this.commands.indexOf(command) + 1);
    return later
      .filter((each) => command.class === 'instructed' || each.block === command.block)
      .some((each) => isRisky(each, this.skill) || this.callsFunction(each));
  }

  private callsFunction({ text }: SkillCommand): boolean {
    return this.functions.length > 0 && text.split(/[^\w:-]+/).some((word) => this.functions.includes(word));
  }

  private hasInnerLines(command: SkillCommand): boolean {
    const { text } = command;
    if (this.trial.workspaces.lacksSandbox) return false;
    if (text.includes('\n') && !isSingle(maskPlaceholders(text))) return true;
    // A script may be called through a variable, so only plain git is sure to call none.
    return this.callsFunction(command) || (this.hasScripts && !/^git [^;&|$`]*$/.test(text));
  }

  private hasParts(command: SkillCommand): boolean {
    if (this.trial.workspaces.lacksSandbox) return false;
    return this.hasInnerLines(command) || !isSingle(maskPlaceholders(command.text));
  }
}

const locate = ({ file, line, text }: SkillCommand): SkillLine => ({ file, line, command: text });

const risky = new WeakMap<SkillCommand, boolean>();

function isRisky(command: SkillCommand, skill: Skill): boolean {
  const find = (): boolean =>
    SWEEPS.test(command.text) ||
    !!findRisk(
      command.text,
      listAllFiles(skill).map(({ path }) => path),
    );
  const answer = risky.get(command) ?? find();
  risky.set(command, answer);
  return answer;
}
