import type { SkillCommand } from '../../../skills/commands/command.ts';
import type { TrialEvent } from '../../record/events.ts';

/** Which of a skill's commands ran in any play, and why the others didn't. */
export class Coverage {
  private readonly results = new Map<SkillCommand, { ran: boolean; note: string | undefined }>();

  ran(command: SkillCommand, note: string | undefined): void {
    const earlier = this.results.get(command);
    this.results.set(command, { ran: true, note: note ?? (earlier?.ran ? earlier.note : undefined) });
  }

  skipped(command: SkillCommand, note: string | undefined): void {
    if (!this.results.has(command)) this.results.set(command, { ran: false, note });
  }

  hasRun(command: SkillCommand): boolean {
    return this.results.get(command)?.ran ?? false;
  }

  /** The events that end the dummy's trial. */
  ending(commands: readonly SkillCommand[]): TrialEvent[] {
    const covered = commands.map((command) => {
      const { file, line, text, reason } = command;
      return { file, line, text, class: command.class, ...(this.results.get(command) ?? { ran: false, note: reason }) };
    });
    return [
      { type: 'coverage', commands: covered },
      { type: 'agent-ended', stepsComplete: true },
    ];
  }
}
