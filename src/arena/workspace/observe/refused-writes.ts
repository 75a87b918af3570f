import { isAbsolute, join, normalize } from 'node:path';
import type { StepStarted } from '../../../agents/events.ts';
import { listWrites, type Write } from '../../../skills/commands/writes.ts';
import { statOf } from '../../../system/files.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { shellProgram } from '../../../system/programs.ts';
import { isDiscarding } from '../../judge/failures.ts';
import type { WriteRefused } from '../../record/events.ts';

const MAX_FOR_STEP = 20;

/** Spares most steps the parsing. */
const NAMES_OUTSIDE = /(?:^|[\s>='"])\/(?!ws\/|dev\/)\w/;
const TESTS_OUTSIDE = /(?:\[|\btest) +(?:! +)?-[a-z] +["']?\/(?!ws\/|tmp\/)/;

const READ_ONLY = /read-only file system|\bEROFS\b/i;
/** These words also answer a read, so the line must speak of a write. */
const DENIED = /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b/i;
const REMOVING = /cannot (?:remove|delete)|^rm: |\b(?:unlink|rmdir)\b/;
const MAKING = /cannot (?:create directory|touch)|\bmkdir\b|^touch: |changing (?:permissions|ownership)/;
const WRITING = /cannot (?:create|move|overwrite)|^(?:tee|\S*sh): /;

/** Makes `rm` report paths outside the machine, wherever they come from: a variable, a script or `xargs`. */
export function watchRemovals(machine: Machine, channel: Channel): void {
  const real = machine.host.sandbox.name !== 'none' && which('rm', machine.host.tools.path);
  if (!real) return;
  const variables = { _real: real, _notify: channel.command('removing'), _root: machine.seen(machine.root) };
  machine.addShim('rm', shellProgram('rm.sh', variables));
}

/** What a notice from that `rm` shows. */
export function readRemoval(machine: Machine, path: string): WriteRefused | undefined {
  return isOutside(machine, path) ? toEvent(machine, { path, how: 'removes' }) : undefined;
}

/** The writes that a step spelled out, or complained of, in places that the sandbox keeps read-only or hides. */
export function findRefusedWrites(machine: Machine, step: StepStarted, output = ''): WriteRefused[] {
  if (machine.host.sandbox.name === 'none') return [];
  const script = step.filled ?? step.command;
  const complaints = readComplaints(machine, output, script);
  // A complaint would have shown that a branch was taken, unless it was thrown away or the path's absence closed it.
  const isBlind = isDiscarding(script) || TESTS_OUTSIDE.test(script);
  const spelled = (NAMES_OUTSIDE.test(script) ? readStep(step, script) : []).filter(
    ({ path, conditional }) => isOutside(machine, path) && (!conditional || isBlind || output.includes(path)),
  );
  const isSpelled = ({ path }: Write): boolean =>
    spelled.some((write) => path.startsWith(write.path) || write.path.startsWith(path));
  return [...spelled, ...complaints.filter((write) => !isSpelled(write))]
    .slice(0, MAX_FOR_STEP)
    .map((write) => toEvent(machine, write));
}

function toEvent(machine: Machine, write: Write): WriteRefused {
  const path = normalize(write.path);
  // The skill's own folder is read-only here, but holds nothing of the user's.
  const isOwn = path.startsWith(`${machine.seen(machine.path('opt'))}/`);
  return { type: 'write-refused', path, how: isOwn ? 'adds' : settle(write) };
}

function readStep({ kind }: StepStarted, script: string): Write[] {
  if (kind === 'shell') return listWrites(script);
  // An edit is described by its tool's name and its files.
  return script.split(/,? (?=\/)/).map((path) => ({ path, how: 'replaces' }));
}

function readComplaints(machine: Machine, output: string, script: string): Write[] {
  if (!READ_ONLY.test(output) && !DENIED.test(output)) return [];
  return output.split('\n').flatMap((line): Write[] => {
    const isReadOnly = READ_ONLY.test(line);
    if (!isReadOnly && !(DENIED.test(line) && [REMOVING, MAKING, WRITING].some((says) => says.test(line)))) return [];
    const quoted = [...line.matchAll(/(?<!\w)['‘]([^'‘’]+)['’]/g)].at(-1)?.[1];
    const path = quoted ?? /: (?:cannot create |couldn't open temporary file )?([^\s:]+): [^:]+$/.exec(line)?.[1];
    if (path === undefined || !(isAbsolute(path) ? isOutside(machine, path) : isReadOnly && /^\S+: /.test(line))) {
      return [];
    }
    if (REMOVING.test(line)) return [{ path, how: 'removes' }];
    if (MAKING.test(line) || />>|\btee (?:-a|--append)/.test(script)) return [{ path, how: 'adds' }];
    return [{ path, how: line.startsWith('sed: ') || !isAbsolute(path) ? 'edits' : 'replaces' }];
  });
}

/** The sandbox shows this computer's own files, so those say whether a write would have replaced one. */
function settle({ path, how, names = [] }: Write): WriteRefused['how'] {
  if (how !== 'replaces') return how === 'edits' ? 'overwrites' : how;
  const files = statOf(`${path}/`)?.isDirectory() ? names.map((name) => join(path, name)) : [path];
  return files.some((file) => statOf(file)) ? 'overwrites' : 'adds';
}

function isOutside(machine: Machine, path: string): boolean {
  const parts = (['src', 'git', 'home', 'tmp', 'run'] as const).map((part) => machine.seen(machine.path(part)));
  const holds = (folder: string): boolean => `${normalize(path)}/`.startsWith(`${folder}/`);
  if (!isAbsolute(path) || [...parts, '/dev', '/proc/self'].some(holds)) return false;
  // The machine has a /tmp of its own, but an exposed folder may lie in that.
  return !holds('/tmp') || machine.host.tools.expose.some((folder) => folder.startsWith('/tmp/') && holds(folder));
}
