import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Trace } from '../../agents/installed/installed.ts';
import { readRegular, realPath, statOf } from '../../system/files.ts';
import type { Ending } from '../record.ts';
import { listFiles } from '../tree-hash.ts';
import type { AuditLog, Observed } from './record.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** A shorter answer, such as "Done.", could be in any log by chance. */
const DISTINCTIVE = 20;

const LOGGED = /^\d{4}-\d\d-\d\dT\S+ +(ERROR|WARN)\b|^(hook|error):/i;

const ERRORS: Record<string, (line: string) => boolean> = {
  'cli-arg-rejected': (line) =>
    /^error: (unexpected argument|unknown option|unrecognized|invalid value|option '.*' argument)/i.test(line),
  'tool-router-error': (line) => LOGGED.test(line) && /\bERROR\b.*tools::router/.test(line),
  'runtime-cache-error': (line) =>
    /^(\S+ +)?error\b.*cache/i.test(line) || /^failed to (load|renew|read|write) .*cache/i.test(line),
  'hook-failure': (line) => /^hook: .* failed\b/i.test(line),
  'python-traceback': (line) =>
    /^(\d{4}-\S+ +[A-Z]+ .*|hook: .*|error: .*)?Traceback \(most recent call last\)/.test(line),
  'runtime-panic': (line) => /^thread '.*panicked at|^panic(\(.*\))?: /.test(line),
};

// These only name the cause of a run that shows no read. They never decide whether it passes.
const I_CANNOT = String.raw`\bI(?: can ?not| can't| could ?not| couldn't|(?: am|'m| was) (?:not able|unable) to|(?: am|'m| was)(?: not|n't) (?:allowed|permitted) to)`;

const COMPLAINTS: Record<string, RegExp> = {
  'contradictory-tool-constraint': new RegExp(
    String.raw`(${I_CANNOT}|\bI(?: am|'m| was) (?:forbidden|prohibited|(?:told|instructed|asked) not) (?:to|from)) (us|run|call)\w* [^.\n]{0,30}(tool|command|shell)` +
      String.raw`|${I_CANNOT} [^.\n]{0,120}\b(tool|command|shell)[^.\n]{0,40}(forbidden|prohibited|not allowed)`,
    'i',
  ),
  'read-method-unavailable': new RegExp(
    String.raw`${I_CANNOT} (read|open|access)\b|\bI (have no|don't have (a|any)) (way|tool|means) to read`,
    'i',
  ),
};

/** Errors are sought only in the runtime's lines, and markers only in the final message. */
export function observe(trace: Trace, { exitCode, timedOut }: Ending, markers: readonly string[]): Observed {
  const errors = Object.keys(ERRORS).filter((code) => trace.diagnostics.some((line) => ERRORS[code]?.(line)));
  // Words that it quotes are not its own.
  const said = trace.finalMessage.replaceAll('’', "'").replace(/^>.*|"[^"\n]*"|“[^”\n]*”|`[^`\n]*`/gm, 'x');
  return {
    exitCode,
    timedOut,
    events: trace.events,
    errors: [...errors, ...(trace.errored ? ['agent-error'] : [])],
    complaints: Object.keys(COMPLAINTS).filter((code) => COMPLAINTS[code]?.test(said)),
    answered: trace.finalMessage.trim() !== '',
    markers: markers.filter((marker) => trace.finalMessage.includes(marker)),
  };
}

/** The few lines that help most with a failure. They are shown, and never stored. */
export function pickDetails({ diagnostics }: Trace): string[] {
  const lines = diagnostics.filter(
    (line) =>
      LOGGED.test(line) ||
      /error|not found|read-only file|denied/i.test(line) ||
      Object.values(ERRORS).some((is) => is(line)),
  );
  return [...new Set(lines)].slice(0, 5);
}

/** Looks for the request and the answer in the files and folders that the user's hooks write. */
export function inspectLogs(paths: readonly string[], prompt: string, answer: string): AuditLog[] {
  const samples = [sampleOf(prompt), ...[sampleOf(answer)].filter(({ length }) => length >= DISTINCTIVE)];
  const spellings = samples.flatMap(spellingsOf);
  return paths.map((path) => {
    const real = realPath(resolve(path.replace(/^~(?=\/|$)/, () => homedir())));
    const files = !real
      ? []
      : statOf(real)?.isDirectory()
        ? listFiles(real, '').map((file) => join(real, file))
        : [real];
    const states = files.map((file) => {
      const bytes = readRegular(realPath(file) ?? file, MAX_BYTES + 1);
      if (spellings.some((text) => bytes?.includes(text))) return 'holds-text';
      return bytes && bytes.length <= MAX_BYTES ? 'clean' : 'unread';
    });
    if (states.includes('holds-text')) return { path, state: 'holds-text' };
    return { path, state: states.length === 0 || states.includes('unread') ? 'unread' : 'clean' };
  });
}

/** The start of its longest line, so that a log that clips long values is still caught. */
function sampleOf(text: string): string {
  const longest = text.split('\n').reduce((a, b) => (b.trim().length > a.length ? b.trim() : a), '');
  return [...longest].slice(0, 40).join('');
}

/** As it is, and as JSON writers escape it. */
function spellingsOf(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  return [text, json, json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)];
}
