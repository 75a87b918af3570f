import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { attempt, codeOf } from './errors.ts';

/** A process, named well enough that another can later tell whether it is still running. */
interface Owner {
  host: string;
  boot: string;
  /** Process ids mean nothing across namespaces. */
  namespace: string;
  pid: number;
  /** Process ids are reused. */
  started: string;
}

export function currentOwner(): string {
  return JSON.stringify(describeSelf());
}

/** True only when the owner has certainly ended. One on another machine or in another container is left alone. */
export function hasEnded(text: string): boolean {
  const owner = JSON.parse(text) as Owner;
  const self = describeSelf();
  if (owner.host !== self.host) return false;
  if (owner.boot !== self.boot) return true;
  if (owner.namespace !== self.namespace) return false;
  if (owner.started !== '') return startOf(owner.pid) !== owner.started;
  try {
    process.kill(owner.pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

function describeSelf(): Owner {
  return {
    host: hostname(),
    boot: attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? '',
    namespace: attempt(() => readlinkSync('/proc/self/ns/pid')) ?? '',
    pid: process.pid,
    started: startOf(process.pid),
  };
}

/** Empty where there is no /proc, and for a process that is gone or only waits to be reaped. */
function startOf(pid: number): string {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? '' : (fields[19] ?? '');
}
