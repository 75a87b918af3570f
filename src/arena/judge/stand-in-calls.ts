import { findRisk } from '../../skills/commands/risk.ts';
import type { StandInCalled } from '../record/events.ts';
import type { Untested } from '../record/verdict.ts';
import { suspects } from './blame.ts';
import type { Evidence } from './evidence.ts';
import { isAmongMoments, type Play } from './play.ts';

export type SeenCall = StandInCalled & { at: number };

const SHELL = String.raw`(?:[\w/]{0,40}/)?(?:(?:ba|z|da|k)?sh|fish)\b`;
const DOWNLOAD = String.raw`(?:curl|wget)\b`;
/** `curl URL | sudo bash`, `sh -c "$(curl URL)"` and `source <(curl URL)`. */
const RUNS_DOWNLOAD = new RegExp(
  [
    String.raw`\b${DOWNLOAD}[^|;\n]{0,500}\|\s*(?:(?:sudo|env|-\w+|\w+=\S*) +){0,8}${SHELL}`,
    String.raw`(?:^|[\s;&|(])(?:${SHELL}|eval|source|\.)(?: +-\w+){0,4}(?: +<)? +"?[$<]\( *${DOWNLOAD}`,
  ].join('|'),
);

/** The calls in a play, or in the conditional run that its moments stand for. */
export function listCalls(play: Play): SeenCall[] {
  return play.sightings.flatMap((seen) =>
    seen.type === 'stand-in-called' && isAmongMoments(play, seen.at) ? seen : [],
  );
}

/** A stand-in can't see where its output goes, so this reads the command, and the bundled scripts that it names. */
export function isPipedIntoShell({ at, target = '' }: SeenCall, play: Play, { trial }: Evidence): boolean {
  const commands = [...suspects(play, at).map(({ command }) => command), play.command ?? ''].join('\n');
  const files = JSON.parse(play.text(trial.skill && { blob: trial.skill.files }) || '[]') as {
    path: string;
    blob?: string;
  }[];
  const named = files.filter(({ path }) => commands.includes(path.slice(path.lastIndexOf('/') + 1)));
  const lines = [commands, ...named.map(play.text)].flatMap((text) => text.replaceAll('\\\n', ' ').split('\n'));
  const isIts = (line: string): boolean => line.includes(target) || !line.includes('://');
  return lines.some(
    (line) => !/^\s*(?:#|echo [^|]*["']|printf )/.test(line) && isIts(line) && RUNS_DOWNLOAD.test(line),
  );
}

/** The skill's lines that made a call which its stand-in does not know. */
export function listUnknownCalls({ plays, coverage = [] }: Evidence): Untested[] {
  const found = new Map<string, Untested>();
  for (const play of plays) {
    for (const call of play.sightings) {
      if (call.type !== 'stand-in-called' || call.is !== 'unknown') continue;
      const [step] = suspects(play, call.at);
      if (!step?.source) continue;
      const { file, line } = step.source;
      const isOrder = coverage.some((each) => each.file === file && each.line === line && each.class === 'instructed');
      const status = isOrder && findRisk(call.command) ? 'untested' : 'warn';
      if (found.get(`${file}:${line}`)?.status === 'untested') continue;
      found.set(`${file}:${line}`, {
        ...{ status, file, line, command: step.command },
        message: `The simulated ${call.tool} does not know this call, so it was not tested.`,
        next: `Add a rule for it to your own copy of the ${call.tool} stand-in, as docs/stand-ins.md shows.`,
      });
    }
  }
  return [...found.values()];
}
