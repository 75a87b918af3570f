import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import type { Refusal } from './skill.ts';

/** Whatever went wrong with one skill, as a result that lets the others go on. */
export function toRefusal(path: string, error: unknown): Refusal {
  const { code, message } = asReadError(path, error);
  return { path, code, message };
}

export function asReadError(file: string, cause: unknown): CrashtestError {
  if (cause instanceof CrashtestError) return cause;
  const denied = codeOf(cause) === 'EACCES';
  return new CrashtestError('unreadable', `This can't be read: ${denied ? 'permission denied' : messageOf(cause)}.`, {
    file,
    next: denied ? 'Give your user read access to it.' : 'Check the file and try again.',
    cause,
  });
}

export function danglingLink(file: string): CrashtestError {
  return new CrashtestError('dangling-link', 'This link dangles, loops or leaves its archive.', {
    file,
    next: 'Repair or remove the link.',
  });
}
