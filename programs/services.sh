#!/bin/sh
# With no argument, starts the services in "$0.d" around the command in _RUN. With a service's number, starts that one
# and waits for its end. With "check", waits until each has come to rest, and notes those that have stopped.
#
# - Commands are kept out of its arguments, so that no pattern meant for a service matches this shell.
# - A service counts as stopped when a signal or its own shutdown ends it, not when it can't start.
# - Each has a process group of its own, which neither `kill 0` nor a time limit signals. `&` would make it ignore
#   SIGINT, so that is only for a system whose `setsid` can't fork.
# - A service that may sleep before it is ready keeps a file named after its own, with ".starting", until then.
# - It calls no program that is watched, such as `rm`.
folder=${0%/opt/*}/run command=$_RUN
test -z "$_RUN_ID" || echo "$_RUN_ID" >"$folder/current"
unset _RUN _RUN_ID
read -r run <"$folder/current"
run=$folder/$run
trap : HUP INT TERM

resting() {
  read -r pid <"$1" && while read -r key value _; do
    case $key$value in State:[!ST] | ShdPnd:*[!0]*) return 1 ;; ShdPnd:*) test ! -e "$1.starting"; return ;; esac
  done <"/proc/$pid/status" && return 1
}

settle() {
  for n in $started; do
    tries=0
    until test -e "$run.$n.gone" || resting "$run.$n.pid" || test $((tries += 1)) = 600; do
      if test -e "$run.$n.pid.starting"; then sleep 0.04; else sleep 0.005; fi
    done
  done 2>/dev/null
}

check() {
  settle
  # A service may have been killed together with the shell that waited for it.
  for n in $started; do
    test -e "$run.$n.gone" && continue
    read -r pid <"$run.$n.pid" && ! kill -0 "$pid" && : >"$folder/$n.ended" && : >"$run.$n.gone"
  done 2>/dev/null
}

case $1 in
  check)
    read -r started <"$run.up"
    check
    exit
    ;;
  ?*)
    /bin/sh -c 'echo $$ >"$0"; . "$1"' "$run.$1.pid" "$0.d/$1"
    case $? in 0 | 129 | 1[3-9]?) test -e "$run.up" && : >"$folder/$1.ended" ;; esac
    : >"$run.$1.gone"
    exit
    ;;
esac

started=
for file in "$0.d"/*; do
  n=${file##*/}
  test -e "$folder/$n.ended" && continue
  started="$started $n"
  setsid -f "$0" "$n" || { "$0" "$n" & }
done </dev/null >/dev/null 2>&1
settle
# Ids start over in each sandbox. One that a command stores must not be a service's, or its thread's, in the next.
set -- "$0.d"/*
until { : & wait $!; } && test $! -gt $((40 + 15 * $#)); do :; done
echo "$started" >"$run.up"
(eval "exec $command")
status=$?
check
: >"$run.done"
exit $status
