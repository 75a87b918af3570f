import { realPath } from '../files.ts';
import { which } from '../process.ts';
import { quote } from '../shell.ts';
import type { Machine } from './machine.ts';

/** It spells out the template, since `-p` is missing before macOS 14. A call with `-p`, or a mistake, is passed on. */
const shimFor = (real: string): string => `for word do
  case $word in --directory) word=-d ;; --quiet) word=-q ;; --dry-run) word=-u ;; esac
  shift
  set -- "$@" "$word"
done
flags= prefix=
while getopts :dqut: option; do
  case $option in
    [dqu]) flags="$flags -$option" ;;
    t) prefix=$OPTARG ;;
    *) exec ${real} "$@" ;;
  esac
done
shift $((OPTIND - 1))
test -n "$prefix$*" || prefix=tmp
test -z "$prefix" || set -- "\${TMPDIR:-/tmp}/$prefix.XXXXXXXXXX" "$@"
exec ${real} $flags "$@"`;

/**
 * Without a template, Apple's `mktemp` uses the user's temporary folder whatever TMPDIR says, and Seatbelt closes
 * that folder. A skill that works on the user's Mac would fail in a trial, and go on with an empty path.
 */
export function redirectMktemp(machine: Machine): void {
  if (machine.host.sandbox.name !== 'seatbelt') return;
  const real = which('mktemp', machine.host.tools.path);
  // GNU's, as Homebrew installs it, follows TMPDIR and reads `-t` another way.
  if (real && !realPath(real)?.includes('coreutils')) machine.addShim('mktemp', shimFor(quote(real)));
}
