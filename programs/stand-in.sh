#!/bin/sh
# Every stand-in is a link to this file. $_ask reports a call, and prints the line of shell that answers it.
# $_shortcuts deals with the calls that need no answer, and $_cat is that program's path.
_tool=${0##*/}
_nl='
'

# Starts the real program $1. A version manager's shim may look it up again and come back here, and then gets $2.
pass_on() {
  _real=$1
  test "$_PASSED" = "$$ $_tool" && _real=$2
  shift 2
  test -n "$_real" || { echo "$_tool: command not found" >&2; exit 127; }
  export _PASSED="$$ $_tool"
  exec "$_real" "$@"
}

# Prints a file of SQL or the like as one field. `-` is the input.
add_text() {
  if test "$1" != -; then
    "$_cat" -- "$1"
  elif ! test -t 0; then
    "$_cat"
  fi
  printf '\0'
}

eval "$_shortcuts"
_answer=$(eval "$_ask"' "$_tool" asks $# "$@"')
test -n "$_answer" || { echo "$_tool: could not connect" >&2; exit 1; }
eval "$_answer"
