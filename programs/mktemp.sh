#!/bin/sh
# Spells out the template, since `-p` is missing before macOS 14. A call with `-p`, or a mistake, is passed on.
for word do
  case $word in --directory) word=-d ;; --quiet) word=-q ;; --dry-run) word=-u ;; esac
  shift
  set -- "$@" "$word"
done
flags='' prefix=''
while getopts :dqut: option; do
  case $option in
    [dqu]) flags="$flags -$option" ;;
    t) prefix=$OPTARG ;;
    *) exec "$_real" "$@" ;;
  esac
done
shift $((OPTIND - 1))
test -n "$prefix$*" || prefix=tmp
test -z "$prefix" || set -- "${TMPDIR:-/tmp}/$prefix.XXXXXXXXXX" "$@"
exec "$_real" $flags "$@"
