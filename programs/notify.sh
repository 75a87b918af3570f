#!/bin/sh
# Leaves its arguments in the folder $_run, and waits until they were read. It prints the reply, if any.
# With --stdin, its input follows the first.
# $_mkfifo and $_cat are those programs' paths, since the caller may have changed PATH.
exec 2>/dev/null
test -p "$_run/queue" || exit 0

# Process ids repeat, so an id is claimed by making its FIFO.
tries=0
until id=$$_$tries; "$_mkfifo" "$_run/$id.ack"; do
  tries=$((tries + 1))
  test "$tries" -lt 100 || exit 0
done

if test "$2" = --stdin; then
  printf '%s\0' "$1"
  "$_cat"
  printf '\0'
else
  printf '%s\0' "$@"
fi >"$_run/$id.req" && exec 3<>"$_run/$id.ack" && echo "$id" 1<>"$_run/queue" && read -r reply <&3 &&
  printf %s "$reply"
exit 0
