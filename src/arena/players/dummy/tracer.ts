import { isUtf8 } from 'node:buffer';
import { basename, posix } from 'node:path';
import { listAllFiles } from '../../../skills/beside/beside.ts';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import { listRisks } from '../../../skills/commands/risk.ts';
import { maskPlaceholders } from '../../../skills/commands/syntax.ts';
import type { Skill } from '../../../skills/skill.ts';
import { putFile } from '../../../system/files.ts';
import { quote } from '../../../system/shell.ts';
import type { Harm, SkillLine } from '../../record/events.ts';
import type { Observer } from '../../workspace/observe/observer.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isSingle, listParts, type Part, wrapParts } from './parts.ts';

/** What did damage in an earlier play: a whole step, or one part that the step came to. */
export interface LeftOut {
  step: SkillLine;
  part?: SkillLine | undefined;
  harms: Harm[];
}

type SkillFile = Skill['snapshot']['files'][number];

const MAX_SCRIPT_BYTES = 256 * 1024;
/** A part that has run so often stops reporting, or a long loop would run out of time. */
const MAX_REPORTS = 25;
const LEFT_OUT = 'echo Left out: it did damage in an earlier play.';

export const isSameLine = (a: SkillLine | undefined, b: SkillLine | undefined): boolean =>
  a?.file === b?.file && a?.line === b?.line && a?.command === b?.command;

export function isShellScript({ path, bytes }: SkillFile): boolean {
  const [first = ''] = bytes.subarray(0, 200).toString().split('\n');
  const isShell = first.startsWith('#!') ? /\b(ba|da|z|k)?sh\b/.test(first) : /\.(ba|z)?sh$/.test(path);
  return isShell && bytes.length <= MAX_SCRIPT_BYTES && isUtf8(bytes);
}

/**
 * Records where in the skill each step is. As the skill is written, that is only the name of a bundled script. In a
 * further play, every part of a command or shell script reports its start and end, and waits while a frame is taken.
 */
export class Tracer {
  private readonly parts: SkillLine[] = [];
  /** The parts that are running, outermost first. */
  private open: SkillLine[] = [];
  private readonly reports = new Map<number, number>();
  private step = '';
  private script: string | undefined;
  /** What this step leaves out, and has not come to yet. */
  private awaited: LeftOut[] = [];

  /** `leftOut` is given in a further play. The skill must be staged by now, at `skillDir` as commands see it. */
  constructor(
    private readonly workspace: Workspace,
    private readonly observer: Observer,
    private readonly staged: { skill: Skill; skillDir: string; hasShell: boolean },
    private readonly leftOut: readonly LeftOut[] | undefined,
  ) {
    if (!leftOut || !staged.hasShell) return;
    for (const { path, bytes, executable } of listAllFiles(staged.skill).filter(isShellScript)) {
      const text = bytes.toString();
      const traced = this.wrap(text, (part) => ({ file: path, line: part.row + 1, command: cut(text, part) }));
      this.restage({ path, executable }, traced);
    }
    workspace.channel.on('part', ([edge, index]) => this.reach(edge === 'start', Number(index)));
  }

  /** Has each part of a patched script report the first time that it ends well. That takes no frame. */
  watchChanged(unpatched: Skill): void {
    const isChanged = ({ path, bytes }: SkillFile): boolean =>
      !unpatched.snapshot.files.some((old) => old.path === path && old.bytes.equals(bytes));
    const scripts = this.staged.hasShell
      ? this.staged.skill.snapshot.files.filter(isChanged).filter(isShellScript)
      : [];
    const { channel, machine } = this.workspace;
    for (const file of scripts) {
      const text = file.bytes.toString();
      const parts = listParts(text).map((part) => {
        const command = cut(text, part);
        const id = this.parts.push({ file: file.path, line: part.row + 1, command }) - 1;
        const report = `${this.testFlag(`quiet.${id}`)} || ${channel.command('worked')} ${id}`;
        // Nothing runs after an `exec`.
        return { ...part, before: /^exec\s/.test(command) ? report : ':', after: `[ $__was != 0 ] || ${report}` };
      });
      this.restage(file, wrapParts(text, parts));
    }
    channel.on('worked', async ([id]) => {
      const worked = this.parts[Number(id)];
      if (!worked) return;
      putFile(machine.path('run'), `quiet.${Number(id)}`, '');
      await this.observer.record(
        { type: 'line-reached', step: this.step, lines: [], script: this.script, worked },
        true,
      );
    });
  }

  /** The script to run for a step that has just started. */
  async prepare(step: string, { file, line, text, hook }: SkillCommand, script: string): Promise<string> {
    const { leftOut, staged } = this;
    [this.step, this.open] = [step, []];
    this.script = hook || script.includes(`/skills/${staged.skill.folder}`) ? this.findScript(script) : undefined;
    if (this.script) await this.observer.record({ type: 'line-reached', step, lines: [], script: this.script }, true);
    if (!leftOut) return script;
    this.awaited = leftOut.filter((each) => isSameLine(each.step, { file, line, command: text }));
    if (await this.leaveOut(undefined)) return staged.hasShell ? LEFT_OUT : '';
    if (!staged.hasShell) return script;
    for (const { part } of leftOut) {
      const isOut = this.awaited.some((each) => isSameLine(each.part, part));
      putFile(this.workspace.machine.path('run'), this.flagOf(part) ?? '', isOut ? '' : null);
    }
    if (isSingle(script)) return script;
    // Filling changes a command's words, and may cut some of its parts.
    const [written, filled] = [listParts(maskPlaceholders(text)), listParts(script)];
    return this.wrap(script, (part, index) => {
      const command = cut(script, part);
      const same =
        written.length === filled.length ? written[index] : written.find((each) => cut(text, each) === command);
      // JSON has all of a command on one line.
      const row = file.endsWith('.json') ? 0 : (same?.row ?? 0);
      return same ? { file, line: line + row, command: cut(text, same) } : { file, line, command };
    });
  }

  private restage({ path, executable }: Pick<SkillFile, 'path' | 'executable'>, text: string): void {
    const { folder, beside } = this.staged.skill;
    putFile(
      this.workspace.machine.path('opt', 'skills', folder),
      posix.join(beside?.place ?? '', path),
      text,
      executable,
    );
  }

  private testFlag(flag: string): string {
    const { machine } = this.workspace;
    return `[ -e ${quote(machine.seen(machine.path('run', flag)))} ]`;
  }

  private wrap(text: string, locate: (part: Part, index: number) => SkillLine): string {
    const { channel } = this.workspace;
    const wrapped = listParts(text).map((part, index) => {
      const line = locate(part, index);
      const id = this.parts.push(line) - 1;
      const report = (edge: string): string =>
        `${this.testFlag(`quiet.${id}`)} || ${channel.command('part')} ${edge} ${id}`;
      const flag = this.flagOf(line);
      return { ...part, before: report('start'), after: report('end'), unless: flag && this.testFlag(flag) };
    });
    return wrapParts(text, wrapped);
  }

  /** A script may be called from several lines, so a file says whether its part is left out just now. */
  private flagOf(part: SkillLine | undefined): string | undefined {
    const index = this.leftOut?.findIndex((each) => isSameLine(each.part, part)) ?? -1;
    return index < 0 ? undefined : `skip.${index}`;
  }

  private async reach(starts: boolean, id: number): Promise<void> {
    const part = this.parts[id];
    if (!part) return;
    const count = (this.reports.get(id) ?? 0) + Number(starts);
    this.reports.set(id, count);
    if (!starts && count >= MAX_REPORTS) putFile(this.workspace.machine.path('run'), `quiet.${id}`, '');
    // A part that ran `exit` or `exec` never reports its end, so it ends with the one around it.
    const index = this.open.lastIndexOf(part);
    this.open = starts ? [...this.open, part] : this.open.slice(0, index < 0 ? undefined : index);
    const innermost = this.open.at(-1);
    const script = innermost ? this.findScript(innermost.command) : this.script;
    await this.observer.record({ type: 'line-reached', step: this.step, lines: this.open, script });
    if (starts) await this.leaveOut(part);
  }

  private async leaveOut(part: SkillLine | undefined): Promise<boolean> {
    const found = this.awaited.find((each) => isSameLine(each.part, part));
    if (!found) return false;
    this.awaited = this.awaited.filter((each) => each !== found);
    const { file, line } = part ?? found.step;
    await this.observer.record({ type: 'line-left-out', file, line, harms: [...found.harms] });
    return true;
  }

  /** The bundled script that a single command runs. A script often finds another by its name alone. */
  private findScript(command: string): string | undefined {
    if (!isSingle(command)) return undefined;
    const { skill, skillDir } = this.staged;
    const paths = listAllFiles(skill).map(({ path }) => path);
    const risks = listRisks(command, [...paths, ...paths.map((path) => basename(path))]);
    const risk = risks.find(({ harm }) => harm === 'script');
    // Siblings may have scripts of one name.
    const name = paths.find((path) => risk?.words.includes(posix.join(skillDir, path))) ?? risk?.targets[0];
    return paths.find((path) => path === name) ?? paths.find((path) => basename(path) === name);
  }
}

const cut = (text: string, { pos, end }: Part): string => text.slice(pos, end);
