import { existsSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { checkCards } from '../../src/arena/authoring/check.ts';
import { which } from '../../src/system/process.ts';
import { quote } from '../../src/system/shell.ts';
import { folderWith } from '../support/files.ts';

/** BusyBox's applets that macOS has too. So there is no `timeout`, `setsid`, `tac` or `sha256sum`. */
const APPLETS = `awk basename cat chmod cmp cp cut date dd diff dirname du echo env expr false find grep head id kill ln
  ls mkdir mkfifo mv od paste printf pwd rm rmdir sleep sort tail tar tee test touch tr true uname uniq wc which
  xargs`.split(/\s+/);

/** BusyBox takes these GNU forms. Apple's `sed` fails on them, or reads them another way. */
const strictSed = (busybox, log) => String.raw`#!/bin/sh
for word do
  case $word in
    --?* | -[iz] | -[Enr][iz]) ;;
    *\\[sSwWbB\<\>]*) ;;
    *\\[+?\|]*) case " $* " in *' -E '*) continue ;; esac ;;
    *[/$0-9][aic]' '*) ;;
    *) continue ;;
  esac
  echo "sed $word" >>${log}
  exit 1
done
exec ${busybox} sed "$@"`;

/** As in Apple's, only a template or `-p` keeps a file out of the user's temporary folder, which is closed. */
const appleMktemp = (busybox, log) => `#!/bin/sh
flags= prefix= folder=
while getopts dqup:t: option; do
  case $option in t) prefix=$OPTARG ;; p) folder=$OPTARG/ ;; [dqu]) flags="$flags -$option" ;; *) exit 1 ;; esac
done
shift $((OPTIND - 1))
test $# = 0 || exec ${busybox} mktemp $flags "$folder$1"
test -z "$folder" || exec ${busybox} mktemp $flags "$folder\${prefix:-tmp}.XXXXXX"
echo "mktemp$flags" >>${log}
exit 1`;

/**
 * Applies a profile's `subpath` rules with bubblewrap, so folders keep their paths and /tmp is closed. It has no
 * network. As on macOS, /bin/sh is bash.
 */
const sandboxExec = (bwrap, bash, log) => String.raw`#!${bash}
profile=$2 mounts=() closed=()
shift 2
until test "$1" = --; do declare "${'$'}{1#-D}"; shift; done
rule='^\((allow|deny) (file-[^(]*) \(subpath \(param "(P[0-9]+)"'
while read -r line; do
  [[ $line =~ $rule ]] || continue
  path=${'$'}{!BASH_REMATCH[3]}
  case $line in
    '(allow file-read* file-write*'*) mounts+=(--bind "$path" "$path") ;;
    '(allow'*) mounts+=(--ro-bind "$path" "$path") ;;
    *) if test -d "$path"; then mounts+=(--tmpfs "$path") closed+=(--remount-ro "$path")
       else mounts+=(--ro-bind /dev/null "$path"); fi ;;
  esac
done <<<"$profile"
exec ${bwrap} --die-with-parent --unshare-net --cap-drop ALL --ro-bind / / --dev /dev "${'$'}{mounts[@]}" \
  --bind ${log} ${log} --ro-bind ${bash} ${realpathSync('/bin/sh')} "${'$'}{closed[@]}" "$@"`;

/**
 * Until the test ends, this process is on a simulated Mac: no GNU tool but bash is on PATH, and the sandbox is
 * Seatbelt's profile. It can't show that macOS accepts the profile. `refusals` gives the calls that Apple's tools
 * would have failed.
 */
export function simulateMac() {
  const [busybox, bwrap, bash] = ['busybox', 'bwrap', 'bash'].map((name) => realpathSync(which(name)));
  const log = join(folderWith({ log: '' }), 'log');
  const tools = folderWith({
    sed: strictSed(quote(busybox), quote(log)),
    mktemp: appleMktemp(quote(busybox), quote(log)),
    'sandbox-exec': sandboxExec(quote(bwrap), bash, quote(log)),
  });
  const programs = {
    ...Object.fromEntries(APPLETS.map((name) => [name, busybox])),
    bash,
    sh: '/bin/sh',
    git: which('git'),
    node: process.execPath,
    npm: [join(dirname(process.execPath), 'npm')].find(existsSync) ?? which('npm'),
    // Not a version manager's, which needs GNU tools.
    python3: '/usr/bin/python3',
  };
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(tools, name));
  vi.stubEnv('PATH', tools);
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => {
    vi.unstubAllEnvs();
    Object.defineProperty(process, 'platform', platform);
  });
  return { refusals: () => readFileSync(log, 'utf8') };
}

/** Proves a card on a simulated Mac, and gives its status. */
export async function proveOnMac(id) {
  const { refusals } = simulateMac();
  const [card] = (await checkCards({ cards: [id], seeds: 1 })).cards;
  expect(card.proofs.filter(({ ok }) => !ok)).toEqual([]);
  // A script goes on after a step that failed, and may still end as it should.
  expect(refusals()).toBe('');
  return card.status;
}
