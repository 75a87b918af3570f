import type { Progress } from '../../arena/match/options.ts';
import { markOf, oneLine, paintOf, screenOf } from './page.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MAX_ROWS = 8;
const MAX_LOGGED = 100;

/** Shows a match as it runs: redrawn in place on a terminal, and a line for each trial anywhere else. */
export class LiveProgress {
  private readonly running = new Map<string, { label: string; command: string }>();
  private readonly started = Date.now();
  private readonly timer: NodeJS.Timeout | undefined;
  private title = 'Preparing';
  private marks: string[] = [];
  private planned = 0;
  private drawn = 0;

  constructor(private readonly stream: NodeJS.WriteStream) {
    if (stream.isTTY && process.env.TERM !== 'dumb') this.timer = setInterval(() => this.draw(), 80).unref();
  }

  update(progress: Progress, { quiet = false } = {}): void {
    if (progress.type === 'preparing') {
      this.title = progress.what;
      this.log(progress.what);
    } else if (progress.type === 'started') {
      // Each round of a rematch starts a match of its own.
      this.planned += progress.planned;
      this.erase();
      for (const notice of progress.notices) this.stream.write(`${oneLine(notice)}\n`);
    } else if (progress.type === 'notice') {
      this.erase();
      this.stream.write(`${oneLine(progress.message)}\n`);
    } else if (progress.type === 'trial-started') this.running.set(progress.id, { label: progress.label, command: '' });
    else if (progress.type === 'backing-off') {
      const note = `rate-limited; trying again in ${progress.waitMs / 1000} s`;
      this.running.delete(progress.id);
      this.erase();
      this.stream.write(`${oneLine(`${progress.label}: ${note}`)}\n`);
    } else if (progress.type === 'step')
      Object.assign(this.running.get(progress.id) ?? {}, { command: progress.command });
    else {
      const { outcome, simulated } = progress.trial;
      this.running.delete(progress.id);
      this.marks.push(quiet ? '' : paintOf(outcome, screenOf(this.stream).colours)(markOf(outcome)));
      // A large collection is mostly trials with nothing to run.
      if (quiet || (outcome === 'not-applicable' && this.planned > MAX_LOGGED)) return;
      this.log(
        `[${this.marks.length}/${this.planned}] ${outcome}${simulated ? ' (simulated)' : ''}: ${progress.label}`,
      );
    }
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private log(line: string): void {
    if (!this.timer) this.stream.write(`${oneLine(line)}\n`);
  }

  private draw(): void {
    const { cyan, dim } = screenOf(this.stream).colours;
    // A line that wraps could not be erased. Wide characters take two columns, so they are left out.
    const fit = (text: string, room: number): string =>
      oneLine(text.replace(/[^\0-˿]/gu, '?'), (this.stream.columns || 80) - room);
    const elapsed = Date.now() - this.started;
    const title =
      this.planned > 0
        ? `${this.marks.length} of ${this.planned} trials ${this.marks.slice(-12).join('')}`
        : fit(this.title, 12);
    const rows = [...this.running.values()]
      .slice(0, MAX_ROWS)
      .map(({ label, command }) => dim(`  ${fit(`${label}  ${command}`, 4)}`));
    this.erase();
    const spinner = SPINNER[Math.floor(elapsed / 80) % SPINNER.length];
    this.stream.write(
      `${[`${cyan(spinner)} ${title} ${dim(`${Math.floor(elapsed / 1000)} s`)}`, ...rows].join('\n')}\n`,
    );
    this.drawn = rows.length + 1;
  }

  private erase(): void {
    if (this.drawn === 0) return;
    this.stream.moveCursor(0, -this.drawn);
    this.stream.cursorTo(0);
    this.stream.clearScreenDown();
    this.drawn = 0;
  }
}
