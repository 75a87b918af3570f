# Runs commands one after another. Each gets a subshell, so that an exit or a crash ends nothing else, and the state
# that it leaves is written to files. A request is NUL-ended fields on stdin. Its answer is a mark and an exit code,
# followed by "clean" if the sandbox holds no process or device file that it didn't start with.
__lasting=$_LASTING __check=$_CHECK __before=$OLDPWD
unset _SHELL _LASTING _CHECK
# This gives each command a process group of its own.
test -z "$__lasting" || set -m
__clean=(/proc/[0-9]* /dev/* /dev/shm/* /dev/shm/.[!.]*)
while IFS= read -rd '' __mark && IFS= read -rd '' __start && IFS= read -rd '' __file &&
  IFS= read -rd '' __state && IFS= read -rd '' __command && IFS= read -rd '' __names && IFS= read -rd '' __last; do
  (
    builtin cd "$__start" || { : >"$__file.gone"; exit 2; }
    OLDPWD=$__before
    # An empty name is one that could not be worked out, though bash takes it for "stay here".
    cd() { { test "$#:$*" != 1: && builtin cd "$@"; } || { : >"$__file.lost"; return 1; }; }
    pushd() { builtin pushd "$@" || { : >"$__file.lost"; return 1; }; }
    # A risky part of a longer command notes its own exit code, and passes it on.
    __ended() { set -- "$1" $?; echo "$1 $2" >>"$__file.parts"; return "$2"; }
    # Where kills are watched, the builtin would go unseen. Only the shell knows its job numbers.
    test -z "$__check" || test ! -x "${__check%/*/*}/bin/kill" || kill() {
      case $* in *%* | -l*) builtin kill "$@" ;; *) "${__check%/*/*}/bin/kill" "$@" ;; esac
    }
    # An earlier command's job has ended, but `$!` must still be an id for `kill` to be given.
    test -z "$__check" || test ! -s "${__file%/*}/jobs" || { : & wait; }
    shopt -s expand_aliases
    __trace=
    eval "$__state" 2>/dev/null
    __status=2
    # The status is taken inside, since a failed "a && b" must not end a shell that has set -e.
    eval "$__trace$__command"$'\n\n__status=$?'
    __flags=$-
    set +eux
    # These end with this command, but a later one may still mean to kill them.
    test -z "$__check" || jobs -lr >>"${__file%/*}/jobs"
    {
      printf 'builtin cd %q || builtin cd "$TMPDIR"\nOLDPWD=%q\n' "$PWD" "$OLDPWD"
      test -z "$__names" || declare -p $__names
      unset -f __ended
      test -z "$__check" || unset -f kill
      declare -f
      alias -p
      printf '\0'
      if test -z "$__last"; then
        trap -p EXIT
        trap - EXIT
        case $__flags in *e*) echo 'set -e' ;; esac
        # It starts with the next command, so that this program's own lines before that are not traced.
        case $__flags in *x*) echo "__trace='set -x; '" ;; esac
        if [[ -o pipefail ]]; then echo 'set -o pipefail'; fi
      fi
    } >"$__file" 2>/dev/null
    exit $__status
  ) </dev/null 2>&1 &
  wait $!
  __status=$?
  test -z "$__lasting" || kill -9 -- -$!
  test -z "$__check" || "$__check" check </dev/null
  __now=(/proc/[0-9]* /dev/* /dev/shm/* /dev/shm/.[!.]*)
  test "${__now[*]}" != "${__clean[*]}" || __status="$__status clean"
  # Doubled, so that a command that prints its variables doesn't print the mark.
  echo "$__mark$__mark$__status"
done 2>/dev/null
